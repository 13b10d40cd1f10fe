// The types that describe textures, in C. fsim's own implementation of the runtime includes this too.
#pragma once
#pragma GCC system_header

#include "driver_types.h"

#define cudaTextureType1D 1
#define cudaTextureType2D 2
#define cudaTextureType3D 3
#define cudaTextureType1DLayered 0xf1
#define cudaTextureType2DLayered 0xf2
#define cudaArrayDefault 0
#define cudaArrayLayered 1

enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat,
  cudaChannelFormatKindNone
};
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaResourceType { cudaResourceTypeArray, cudaResourceTypeLinear = 2, cudaResourceTypePitch2D };

struct cudaChannelFormatDesc {
  int x, y, z, w;
  enum cudaChannelFormatKind f;
};

struct cudaResourceDesc {
  enum cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      void* devPtr;
      struct cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      struct cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};
struct cudaResourceViewDesc;

struct cudaTextureDesc {
  enum cudaTextureAddressMode addressMode[3];
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
};

struct textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  enum cudaTextureReadMode __readMode;
};

// A handle is the address of these 64-bit words in device memory. A kernel is specialised on those from
// __fsim_texture_format on, so that only the modes that it is launched with become hardware.
typedef unsigned long long cudaTextureObject_t;
enum __fsim_texture_words {
  __fsim_texture_start,
  __fsim_texture_extent,  // three
  __fsim_texture_pitch = __fsim_texture_extent + 3,
  __fsim_texture_format,
  __fsim_texture_channels,
  __fsim_texture_channel_bytes,
  __fsim_texture_filter,
  __fsim_texture_read_mode,
  __fsim_texture_normalized,
  __fsim_texture_addressing,  // three
  __fsim_texture_word_count = __fsim_texture_addressing + 3
};
