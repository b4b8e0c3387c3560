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
  constexpr auto kTexts = std::array{
      ErrorText{CudaError::success, "cudaSuccess", "no error"},
      ErrorText{CudaError::invalid_value, "cudaErrorInvalidValue", "invalid argument"},
      ErrorText{CudaError::memory_allocation, "cudaErrorMemoryAllocation", "out of memory"},
      ErrorText{CudaError::invalid_configuration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
      ErrorText{CudaError::invalid_pitch_value, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
      ErrorText{CudaError::invalid_symbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
      ErrorText{CudaError::invalid_channel_descriptor, "cudaErrorInvalidChannelDescriptor",
                "invalid channel descriptor"},
      ErrorText{CudaError::invalid_memcpy_direction, "cudaErrorInvalidMemcpyDirection",
                "invalid copy direction for memcpy"},
      ErrorText{CudaError::invalid_filter_setting, "cudaErrorInvalidFilterSetting",
                "linear filtering not supported for non-float type"},
      ErrorText{CudaError::invalid_norm_setting, "cudaErrorInvalidNormSetting",
                "read as normalized float not supported for data type"},
      ErrorText{CudaError::missing_configuration, "cudaErrorMissingConfiguration",
                "__global__ function call is not configured"},
      ErrorText{CudaError::invalid_device_function, "cudaErrorInvalidDeviceFunction", "invalid device function"},
      ErrorText{CudaError::invalid_device, "cudaErrorInvalidDevice", "invalid device ordinal"},
      ErrorText{CudaError::invalid_resource_handle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
      ErrorText{CudaError::not_ready, "cudaErrorNotReady", "device not ready"},
      ErrorText{CudaError::illegal_address, "cudaErrorIllegalAddress", "an illegal memory access was encountered"},
      ErrorText{CudaError::launch_out_of_resources, "cudaErrorLaunchOutOfResources",
                "too many resources requested for launch"},
      ErrorText{CudaError::host_memory_already_registered, "cudaErrorHostMemoryAlreadyRegistered",
                "part or all of the requested memory range is already mapped"},
      ErrorText{CudaError::host_memory_not_registered, "cudaErrorHostMemoryNotRegistered",
                "pointer does not correspond to a registered memory region"},
      ErrorText{CudaError::not_supported, "cudaErrorNotSupported", "operation not supported"},
  };
  for (const ErrorText& text : kTexts) {
    if (text.code == code) return text;
  }
  return {code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace gridmark
