#include "model/call_writer.h"

#include <algorithm>

namespace fsim {
namespace {

void add_use(Call& call, const BufferUse& use) {
  const auto known = std::ranges::find(call.uses, use.memory, &BufferUse::memory);
  if (known == call.uses.end()) {
    call.uses.push_back(use);
  } else {
    known->writes = known->writes || use.writes;
  }
}

void add_work(std::shared_ptr<Work>& sum, std::shared_ptr<Work> more) {
  if (sum && more) sum->add(*more);
  if (!sum) sum = std::move(more);
}

bool is_quiet(const Call& call) { return call.runs.empty() && call.moves.empty(); }

// Makes `next` one more repeat of `run`, if it differs only by a steady step in time and in each address.
bool repeat(Run& run, const Run& next) {
  if (run.phases.size() != 1 || next.phases.size() != 1 || run.groups != next.groups) return false;
  Phase& phase = run.phases.front();
  const Phase& again = next.phases.front();
  const bool first = run.repeats == 1;
  const auto continues = [&](const Phase::Access& a, const Phase::Access& b) {
    return a.traffic.pieces == b.traffic.pieces &&
           (first || b.traffic.base == a.traffic.base + (run.repeats * a.stride));
  };
  if (phase.cycles != again.cycles || phase.active != again.active ||
      !std::ranges::equal(phase.accesses, again.accesses, continues))
    return false;
  if (!first && next.start != run.start + (run.repeats * run.period)) return false;
  for (std::size_t i = 0; first && i < phase.accesses.size(); ++i) {
    phase.accesses[i].stride = again.accesses[i].traffic.base - phase.accesses[i].traffic.base;
  }
  run.period = (next.start - run.start) / run.repeats++;
  return true;
}

}  // namespace

CallWriter::CallWriter(const Hardware& hardware, Totals& totals, std::int64_t weight)
    : hardware_(hardware), totals_(totals), weight_(weight), open_(hardware.tasks.size()) {}

void CallWriter::charge(TaskId task, Cycles cycles) {
  open_[task].cycles += cycles;
  totals_.tasks[task].cycles += cycles * weight_;
  clock_ += cycles;
}

void CallWriter::use(const Body& body) {
  for (const BufferUse& use : body.uses) add_use(open_[body.task], use);
}

void CallWriter::add_run(TaskId task, Run run) {
  std::vector<Run>& runs = open_[task].runs;
  if (!runs.empty() && repeat(runs.back(), run)) return;
  bytes_ += std::int64_t{sizeof(Run)};
  for (const Phase& phase : run.phases)
    bytes_ += static_cast<std::int64_t>(sizeof(Phase) + (phase.accesses.size() * sizeof(Phase::Access)));
  runs.push_back(std::move(run));
}

void CallWriter::count_traffic(TaskId task, const Traffic& traffic) {
  const Pieces& pieces = *traffic.pieces;
  Totals::OfPort& port = totals_.ports[hardware_.memories[traffic.buffer].port];
  (traffic.writes ? port.written_bytes : port.read_bytes) += pieces.bytes * weight_;
  Call& call = open_[task];

  call.shape = hash_combine(hash_combine(hash_combine(call.shape, traffic.site), pieces.bytes), std::ssize(pieces.all));
}

bool CallWriter::close(TaskId task, bool follows, bool even_if_idle) {
  Call& call = open_[task];
  if (task == kControl && is_quiet(call) && call.uses.empty()) {
    control_ += call.cycles;
    add_work(control_work_, std::exchange(call, {}).work);
    return false;
  }
  if (!even_if_idle && call.cycles == 0 && is_quiet(call)) return false;
  call.task = task;
  call.follows = follows;
  if (task != kControl) totals_.tasks[task].calls += weight_;
  append(std::exchange(call, {}));
  return true;
}

// Calls of one task with nothing between them, and no traffic, are simulated as one.
void CallWriter::append(Call call) {
  call.control = std::exchange(control_, 0);
  add_work(call.work, std::move(control_work_));
  const bool takes_buffer = std::ranges::any_of(call.uses, &BufferUse::refills);
  if (program_.empty() || program_.back().task != call.task || !is_quiet(program_.back()) || !is_quiet(call) ||
      takes_buffer) {
    bytes_ += static_cast<std::int64_t>(sizeof(Call) + (call.moves.size() * sizeof(Move)));
    program_.push_back(std::move(call));
    return;
  }
  Call& last = program_.back();
  last.control += call.control;
  last.cycles += call.cycles;
  last.bank_stall += call.bank_stall;
  last.drain += call.drain;
  last.dsp_work += call.dsp_work;
  add_work(last.work, std::move(call.work));
  for (const BufferUse& use : call.uses) add_use(last, use);
}

BlockProgram CallWriter::finish() {
  close(kControl);
  totals_.tasks[kControl].calls += weight_;
  if (program_.empty()) program_.emplace_back();
  program_.back().control += control_;
  add_work(program_.back().work, std::move(control_work_));
  for (Call& call : program_) {
    for (const std::int64_t part : {std::int64_t{call.task}, call.control, call.cycles, call.bank_stall}) {
      call.shape = hash_combine(call.shape, part);
    }
  }
  return std::move(program_);
}

}  // namespace fsim
