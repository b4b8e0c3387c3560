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

}  // namespace gridmark
