#include "model/hls/passages.h"

#include <algorithm>
#include <utility>

namespace fsim {

void Passages::append(const Passages& call, Cycles start, TaskId own) {
  const bool beside = start < end;
  for (Passage passage : call.all) {
    passage.start += start;
    if (passage.task == own && beside) passage.busy = 0;
    if (passage.task == own && !beside) end = std::max(end, std::min(passage.start + passage.length, start + call.end));
    all.push_back(passage);
  }
}

void Passages::shorten(Cycles length, TaskId own) {
  if (end <= length) return;
  for (Passage& passage : all) {
    const Cycles excess = passage.start + passage.length - length;
    if (passage.task != own || excess <= 0) continue;
    passage.busy = std::max<Cycles>(passage.busy - excess, 0);
    passage.length = std::max<Cycles>(passage.length - excess, 0);
  }
  end = length;
}

void PassageLog::add(Passages& passages, Passage passage, Work work) {
  count_();
  passage.work = &*works_.insert(std::move(work)).first;
  passages.all.push_back(passage);
}

void PassageLog::cut(Passages& passages, Cycles time, TaskId own, Cycles idle) {
  const Cycles length = time - passages.end;
  if (length <= 0) return;
  add(passages, {passages.end, length, std::max<Cycles>(length - idle, 0), own}, std::exchange(pending, {}));
  passages.end = time;
}

}  // namespace fsim
