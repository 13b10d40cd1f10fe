#include "model/hls/waivers.h"

namespace fsim {

std::vector<Waiver> read_waivers(const Kernel& kernel) {
  std::vector<Waiver> waivers;
  for (const Directive& directive : kernel.hls.directives) {
    const bool names_scalar = directive.array == kNone && !directive.word("variable").empty();
    if (directive.name != "dependence" || names_scalar) continue;
    Waiver waiver{directive.array, directive.loop, directive.call, directive.choice("type", "inter intra") == 1};
    if (const auto hazard = directive.choice("direction", "raw war waw")) waiver.hazard = static_cast<Hazard>(*hazard);
    waiver.position = directive.position;
    waiver.is_ivdep = directive.flag("ivdep");
    if (directive.choice("dependent", "false true") == 1)
      waiver.distance = waiver.within_trip ? 0 : directive.number("distance").value_or(0);
    waivers.push_back(waiver);
  }
  return waivers;
}

}  // namespace fsim
