#include "lab/type_names.h"

#include <fmt/format.h>

#include <array>
#include <limits>

namespace gridmark {

std::span<const TypeName> type_names() {
  using enum ElementType;
  static constexpr auto kNames = std::to_array<TypeName>({
      {"float", float32},
      {"double", float64},
      {"half", float16, "__half"},
      {"__half", float16},
      {"bfloat16", bfloat16, "__nv_bfloat16"},
      {"__nv_bfloat16", bfloat16},
      {"char", int8},
      {"signed char", int8},
      {"unsigned char", uint8},
      {"short", int16},
      {"unsigned short", uint16},
      {"int", int32},
      {"unsigned", uint32},
      {"unsigned int", uint32},
      {"long", int64},
      {"unsigned long", uint64},
      {"long long", int64},
      {"unsigned long long", uint64},
      {"size_t", uint64},
      {"int8_t", int8},
      {"uint8_t", uint8},
      {"int16_t", int16},
      {"uint16_t", uint16},
      {"int32_t", int32},
      {"uint32_t", uint32},
      {"int64_t", int64},
      {"uint64_t", uint64},
  });
  return kNames;
}

std::string_view type_declarations() {
  return "#include <stddef.h>\n#include <stdint.h>\nstruct __half;\nstruct __nv_bfloat16;\n";
}

std::string_view enumerator_of(ElementType type) {
#define GRIDMARK_NAME(name, Type) #name,
  static constexpr std::array kNames{GRIDMARK_ELEMENT_TYPES(GRIDMARK_NAME)};
#undef GRIDMARK_NAME
  return kNames[static_cast<std::size_t>(type)];
}

std::pair<double, double> limits_of(ElementType type) {
  return with_type(type, [&]<class T>(T /*zero*/) -> std::pair<double, double> {
    if constexpr (std::is_integral_v<T>) {
      return {std::max<double>(std::numeric_limits<T>::min(), -0x1p53),
              std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p53)};
    } else {
      const double most = type == ElementType::float16 ? 65504 : type == ElementType::float64 ? 1e300 : 3e38;
      return {-most, most};
    }
  });
}

std::string value_text(Number value, ElementType type) {
  if (is_integer(type) && value == std::floor(value)) return fmt::format("{:.0f}", value);
  if (type == ElementType::float64 || is_integer(type)) return fmt::format("{}", static_cast<double>(value));
  return fmt::format(fmt::runtime(type == ElementType::float32 ? "{}" : "{:.5g}"), static_cast<float>(value));
}

}  // namespace gridmark
