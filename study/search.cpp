#include "study/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "model/numeric.h"

namespace fsim {
namespace {

class Search {
 public:
  Search(const std::vector<int>& levels, const EvaluateChoices& evaluate)
      : levels_(levels), evaluate_(evaluate), model_(correlations_for(levels)) {}

  void run(std::int64_t evaluations) {
    try_out(first_choices(std::min<std::int64_t>(evaluations, std::max<std::int64_t>(evaluations / 8, 4))));
    // Large batches keep cores busy, but a short search needs rounds to learn in.
    const std::int64_t batch = std::clamp<std::int64_t>(evaluations / 24, 2, 8);
    // The last go to the smaller designs of the front.
    const std::int64_t for_smaller = evaluations / (evaluations < 100 ? 8 : 4);
    for (int round = 0; std::ssize(tried_) < evaluations; ++round) {
      const bool for_front = std::ssize(tried_) >= evaluations - for_smaller;
      try_out(next_choices(std::min<std::int64_t>(batch, evaluations - std::ssize(tried_)), for_front, round));
    }
  }

 private:
  struct Tried {
    Choice choice;
    std::optional<Outcome> outcome;
  };
  struct Candidate {
    Choice choice;
    std::vector<double> likeness;
    double time = 0;  // logarithms, as guessed
    double area = 0;
    double score = 0;
  };

  // A switch changes more than a step of a factor does.
  static std::vector<double> correlations_for(const std::vector<int>& levels) {
    std::vector<double> all(levels.size());
    std::ranges::transform(levels, all.begin(), [](int count) { return count > 2 ? 0.9 : 0.8; });
    return all;
  }

  Choice random_choice() {
    Choice choice;
    for (const int count : levels_) choice.push_back(static_cast<int>(random_() % count));
    return choice;
  }

  // From the smallest design to the largest, and then anywhere.
  std::vector<Choice> first_choices(std::int64_t count) {
    constexpr int kDiagonal = 4;
    std::vector<Choice> choices;
    for (int step = 0; std::ssize(choices) < count; ++step) {
      Choice choice = random_choice();
      for (int dim = 0; dim < count_of(levels_) && step < kDiagonal; ++dim)
        choice[dim] = static_cast<int>(std::lround(static_cast<double>(levels_[dim] - 1) * step / (kDiagonal - 1)));
      if (std::ranges::find(choices, choice) == choices.end()) choices.push_back(std::move(choice));
    }
    return choices;
  }

  void try_out(const std::vector<Choice>& choices) {
    const std::vector<std::optional<Outcome>> outcomes = evaluate_(choices);
    for (int index = 0; index < count_of(choices); ++index) {
      seen_.insert(choices[index]);
      tried_.push_back({choices[index], outcomes[index]});
      model_.add(choices[index]);
    }
  }

  // A design that cannot be built counts as the worst.
  [[nodiscard]] std::vector<double> logarithms(double Outcome::* figure) const {
    constexpr double kLeast = 1e-12;
    double worst = kLeast;
    for (const Tried& one : tried_) worst = std::max(worst, one.outcome.value_or(Outcome{}).*figure);
    std::vector<double> all;
    all.reserve(tried_.size());
    for (const Tried& one : tried_)
      all.push_back(std::log(one.outcome ? std::max((*one.outcome).*figure, kLeast) : worst));
    return all;
  }

  // Being too large is worth this much time.
  static double score(double time, double area, double most_area) {
    return time + (8 * std::max(area - most_area, 0.0));
  }

  // The untried designs near the best ones, and some others.
  std::set<Choice> pool(const std::vector<double>& times, const std::vector<double>& areas, double most_area) {
    constexpr int kCentres = 12;
    constexpr int kWalks = 60;
    constexpr int kAnywhere = 400;
    std::multimap<double, const Choice*> ranked;
    for (int index = 0; index < count_of(tried_); ++index)
      ranked.emplace(score(times[index], areas[index], most_area), &tried_[index].choice);
    std::set<Choice> found;
    const auto offer = [&](Choice choice) {
      if (!seen_.contains(choice)) found.insert(std::move(choice));
    };
    auto centre = ranked.begin();
    for (int rank = 0; rank < kCentres && centre != ranked.end(); ++rank, ++centre) {
      for (int dim = 0; dim < count_of(levels_); ++dim) {
        Choice choice = *centre->second;
        for (choice[dim] = 0; choice[dim] < levels_[dim]; ++choice[dim]) offer(choice);
      }
      for (int walk = 0; walk < kWalks; ++walk) {
        Choice choice = *centre->second;
        for (int step = 0; step < 2 + (walk % 3); ++step) {
          const std::size_t dim = random_() % levels_.size();
          choice[dim] = std::clamp(choice[dim] + (random_() % 2 == 0 ? 1 : -1), 0, levels_[dim] - 1);
        }
        offer(std::move(choice));
      }
    }
    for (int draw = 0; draw < kAnywhere || found.empty(); ++draw) offer(random_choice());
    return found;
  }

  // Those that may be the fastest within an area, giving them the benefit of the doubt.
  std::vector<Choice> next_choices(std::int64_t count, bool for_front, int round) {
    constexpr std::size_t kShortlist = 160;
    const std::vector<double> times = logarithms(&Outcome::seconds);
    const std::vector<double> areas = logarithms(&Outcome::area);
    const double most_area = for_front ? std::min(std::ranges::min(areas), 0.0) * std::fmod(0.618034 * round, 1) : 0;
    const Surrogate::Fit time = model_.fit(times);
    const Surrogate::Fit area = model_.fit(areas);
    std::vector<Candidate> candidates;
    for (const Choice& choice : pool(times, areas, most_area)) {
      Candidate& one = candidates.emplace_back(choice, model_.likeness(choice));
      one.time = Surrogate::guess(time, one.likeness);
      one.area = Surrogate::guess(area, one.likeness);
      one.score = score(one.time, one.area, most_area);
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::score);
    candidates.resize(std::min(candidates.size(), kShortlist));
    const double daring = std::array{2.0, 0.5, 1.0}.at(round % 3);
    for (Candidate& one : candidates) {
      const double doubt = model_.doubt(one.likeness);
      one.score = score(one.time - (daring * doubt * time.scale), one.area - (0.5 * doubt * area.scale), most_area);
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::score);
    std::vector<Choice> choices;
    for (std::int64_t index = 0; index < std::min<std::int64_t>(count, std::ssize(candidates)); ++index)
      choices.push_back(candidates[index].choice);
    return choices;
  }

  const std::vector<int>& levels_;
  const EvaluateChoices& evaluate_;
  Surrogate model_;
  std::vector<Tried> tried_;
  std::set<Choice> seen_;
  std::mt19937_64 random_;
};

}  // namespace

void search(const std::vector<int>& levels, std::int64_t evaluations, const EvaluateChoices& evaluate) {
  Search(levels, evaluate).run(evaluations);
}

}  // namespace fsim
