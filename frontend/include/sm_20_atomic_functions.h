// What this header gives to device code is in fsim_cuda.h, which every CUDA source gets.
#pragma once
