#include "cuda/sim/checks/work_log.h"

namespace gridmark::sim {
namespace {

void unite(std::vector<ArrayKey>& arrays, const std::vector<ArrayKey>& more) {
  for (const ArrayKey& array : more) {
    if (std::ranges::count(arrays, array) == 0) arrays.push_back(array);
  }
}

}  // namespace

Site& Tally::add_site(std::size_t key, u32 step, int line) {
  places_.resize(std::max(places_.size(), key + 1));
  places_[key] = sites_.size() + 1;
  return sites_.emplace_back(Site{step, line});
}

void Tally::add(const Tally& other, double weight) {
  is_partial = is_partial || other.is_partial;
  for (const Site& theirs : other.sites_) {
    Site& site = at(theirs.step, theirs.line);
    site.counters += weight == 1 ? theirs.counters : scaled(theirs.counters, weight);
    site.threads += std::llround(static_cast<double>(theirs.threads) * weight);
    unite(site.read, theirs.read);
    unite(site.written, theirs.written);
  }
}

void WorkLog::add(const Tally& tally) {
  Signature signature{tally.launch, {}};
  ++lines[tally.launch->program.line].launches;
  for (const Site& site : tally.sites()) {
    lines[site.line] += site.counters;
    for (const ArrayKey& array : site.read) signature.second.emplace_back(site.step, array.base);
    for (const ArrayKey& array : site.written) signature.second.emplace_back(site.step, array.base);
  }
  const auto [entry, fresh] = places_.try_emplace(std::move(signature), launches.size());
  if (fresh) launches.emplace_back().tally.launch = tally.launch;
  launches[entry->second].tally.add(tally);
  ++launches[entry->second].launches;
  operations.emplace_back(entry->second);
}

}  // namespace gridmark::sim
