// The type alone, whose operators are costed as single-precision ones.
#pragma once

typedef _Float16 half;
