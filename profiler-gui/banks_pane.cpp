#include "profiler-gui/banks_pane.h"

#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

void write_example(Sheet& sheet, const Run& run, const trace::Array& array, const ShowLine& show_line) {
  if (!array.collision) {
    sheet.add_note(array.conflicts == 0 ? "No access to " + qt(array.name) + " waits for a bank."
                                        : "The trace has no example of these conflicts.");
    return;
  }
  sheet.add_line({{.text = "A collision at bank " + QString::number(array.collision->bank), .is_strong = true}});
  sheet.add_note(qt(array.collision->text));
  std::vector<Cells> rows;
  for (const trace::Collision::Access& access : array.collision->accesses) {
    rows.push_back({{.text = access.lane == kNone ? "shared" : QString::number(access.lane)},
                    {.text = qt((access.writes ? "writes " : "reads ") + array.name + access.index)},
                    place_cell(run.file_of(access.place), access.place.line, show_line)});
  }
  QStringList headings{"Lane", "Access", "At"};
  if (std::ranges::all_of(array.collision->accesses, [](const auto& access) { return access.lane == kNone; })) {
    headings.pop_front();
    for (Cells& row : rows) row.erase(row.begin());
  }
  sheet.add_table(headings, rows);
}

}  // namespace

BanksPane::BanksPane(const Run& run, const ViewState& state, ShowLine show_line)
    : run_(run), show_line_(std::move(show_line)), heat_map_(new HeatMap(run, state)) {
  example_->setObjectName("collision");
  auto* body = new QSplitter;
  arrange(*body, Qt::Horizontal, {{heat_map_, 58}, {example_, 42}});
  lay_out_pane(*this, {arrays_, layout_}, 1, body);

  const std::vector<trace::Array>& arrays = run.contents().arrays;
  for (const trace::Array& array : arrays)
    arrays_->addItem(qt(run.has_several_kernels() ? array.name + " of " + array.kernel : array.name));
  if (arrays.empty()) {
    arrays_->setEnabled(false);
    layout_->setText("This design has no on-chip array.");
    return;
  }
  const auto cost = [](const trace::Array& array) { return std::pair{array.conflict_cycles, array.conflicts}; };
  arrays_->setCurrentIndex(std::ranges::max_element(arrays, {}, cost) - arrays.begin());
  show_array(arrays_->currentIndex());
  connect(arrays_, &QComboBox::currentIndexChanged, this, &BanksPane::show_array);
}

void BanksPane::show_bank(trace::TrackId track) {
  for (int index = 0; index < arrays_->count(); ++index) {
    for (const std::vector<trace::TrackId>& bank : run_.contents().arrays[index].banks) {
      if (std::ranges::count(bank, track) > 0) return arrays_->setCurrentIndex(index);
    }
  }
}

void BanksPane::show_array(int index) {
  const trace::Array& array = run_.contents().arrays.at(index);
  QString facts = counted(std::ssize(array.banks), array.arbitrated ? "arbitrated bank" : "bank");
  if (array.layout != "none") facts += ", " + qt(array.layout);
  if (array.conflicts > 0)
    facts += ". " + counted(array.conflicts, "conflict") + " cost " + counted(array.conflict_cycles, "cycle");
  layout_->setText(facts + ".");
  heat_map_->show_array(array);
  example_->write([this, &array](Sheet& sheet) { write_example(sheet, run_, array, show_line_); });
}

}  // namespace fsim::viewer
