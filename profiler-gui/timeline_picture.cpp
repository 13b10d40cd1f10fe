#include "profiler-gui/timeline_picture.h"

#include "profiler-gui/legend.h"

namespace fsim::viewer {
namespace {

constexpr int kWidth = 882;
constexpr int kPaperNamesWidth = 210;
constexpr int kPaperRows = 40;

}  // namespace

Picture timeline_picture(std::vector<Scene> scenes) {
  Legend legend;
  int height = 0;
  for (Scene& scene : scenes) {
    scene = {.run = scene.run,
             .axis = {scene.axis.range, kPaperNamesWidth, kWidth - kPaperNamesWidth},
             .rows = scene.rows,
             .shows_time = scene.shows_time};
    for (Row& row : scene.rows) {
      row.is_pinned = false;
      legend.add_tracks(*scene.run, row.is_folded ? row.preview : std::vector{row.track}, covering(scene.axis.range));
    }
    height += scene.height();
  }
  return {{kWidth, height + legend.height_for(kWidth)}, [scenes = std::move(scenes), legend](QPainter& painter) {
            for (const Scene& scene : scenes) {
              paint_timeline(painter, scene, scene.height(), light_theme());
              scene.run->throw_if_damaged();
              painter.translate(0, scene.height());
            }
            legend.paint(painter, {0, 0, kWidth, legend.height_for(kWidth)}, light_theme());
          }};
}

Picture timeline_picture(const Run& run, std::optional<Cycles> from, std::optional<Cycles> until,
                         const std::vector<std::string>& patterns) {
  return timeline_picture({{.run = &run,
                            .axis = {interval_of(select_range(run.contents(), from, until))},
                            .rows = patterns.empty() ? TrackRows(run, kPaperRows).rows()
                                                     : rows_for(run, select_tracks(run.contents(), patterns))}});
}

}  // namespace fsim::viewer
