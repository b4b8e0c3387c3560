#pragma once

#include "cuda/protocol/calls.h"

namespace gridmark {

/// These throw Refusal where the CUDA runtime refuses.
void check_array(const call::AllocateArray& array);
/// `format` is the texture's own, or its array's.
void check_texture(const call::CreateTexture& texture, const TexelFormat& format);

}  // namespace gridmark
