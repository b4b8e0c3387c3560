#include "evidence/json.h"

#include "support/text.h"

namespace gridmark {

void to_json(nlohmann::json& value, const Raster& raster) {
  value = to_base64({reinterpret_cast<const char*>(raster.bytes.data()), raster.bytes.size()});
}

void from_json(const nlohmann::json& value, Raster& raster) {
  const std::string bytes = from_base64(value.get<std::string>());
  raster.bytes.assign(bytes.begin(), bytes.end());
}

void to_json(nlohmann::json& value, const WarpAccess& access) {
  value = {{"line", access.line},         {"array", access.array},     {"shared", access.is_shared},
           {"writes", access.writes},     {"width", access.width},     {"phase_lanes", access.phase_lanes},
           {"elements", access.elements}, {"atomic", access.is_atomic}};
  nlohmann::json& lanes = value["lanes"] = nlohmann::json::array();
  for (const auto& [lane, offset] : access.lanes) lanes.push_back({lane, offset});
}

void from_json(const nlohmann::json& value, WarpAccess& access) {
  access = {value.at("line"),   value.at("array"), value.at("shared"),
            value.at("writes"), value.at("width"), value.at("phase_lanes")};
  for (const nlohmann::json& lane : value.at("lanes")) access.lanes.push_back({lane.at(0), lane.at(1)});
  value.at("elements").get_to(access.elements);
  access.is_atomic = value.value("atomic", false);
}

}  // namespace gridmark
