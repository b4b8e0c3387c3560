#pragma once

#include <array>
#include <cstdint>

namespace gridmark {

/// The CUDA runtime's error codes that gridmark can give, under CUDA's own numbers.
enum class CudaError : std::int32_t {
  success = 0,
  invalid_value = 1,
  memory_allocation = 2,
  invalid_configuration = 9,
  invalid_pitch_value = 12,
  invalid_symbol = 13,
  invalid_channel_descriptor = 20,
  invalid_memcpy_direction = 21,
  invalid_filter_setting = 26,
  invalid_norm_setting = 27,
  missing_configuration = 52,
  invalid_device_function = 98,
  invalid_device = 101,
  invalid_resource_handle = 400,
  not_ready = 600,
  illegal_address = 700,
  launch_out_of_resources = 701,
  host_memory_already_registered = 712,
  host_memory_not_registered = 713,
  not_supported = 801,
};

struct ErrorText {
  CudaError code;
  const char* name;
  const char* description;
};

constexpr ErrorText error_text(CudaError code) {
  using enum CudaError;
  constexpr auto kTexts = std::to_array<ErrorText>({
      {success, "cudaSuccess", "no error"},
      {invalid_value, "cudaErrorInvalidValue", "invalid argument"},
      {memory_allocation, "cudaErrorMemoryAllocation", "out of memory"},
      {invalid_configuration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
      {invalid_pitch_value, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
      {invalid_symbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
      {invalid_channel_descriptor, "cudaErrorInvalidChannelDescriptor", "invalid channel descriptor"},
      {invalid_memcpy_direction, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
      {invalid_filter_setting, "cudaErrorInvalidFilterSetting", "linear filtering not supported for non-float type"},
      {invalid_norm_setting, "cudaErrorInvalidNormSetting", "read as normalized float not supported for data type"},
      {missing_configuration, "cudaErrorMissingConfiguration", "__global__ function call is not configured"},
      {invalid_device_function, "cudaErrorInvalidDeviceFunction", "invalid device function"},
      {invalid_device, "cudaErrorInvalidDevice", "invalid device ordinal"},
      {invalid_resource_handle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
      {not_ready, "cudaErrorNotReady", "device not ready"},
      {illegal_address, "cudaErrorIllegalAddress", "an illegal memory access was encountered"},
      {launch_out_of_resources, "cudaErrorLaunchOutOfResources", "too many resources requested for launch"},
      {host_memory_already_registered, "cudaErrorHostMemoryAlreadyRegistered",
       "part or all of the requested memory range is already mapped"},
      {host_memory_not_registered, "cudaErrorHostMemoryNotRegistered",
       "pointer does not correspond to a registered memory region"},
      {not_supported, "cudaErrorNotSupported", "operation not supported"},
  });
  for (const ErrorText& text : kTexts) {
    if (text.code == code) return text;
  }
  return {code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace gridmark
