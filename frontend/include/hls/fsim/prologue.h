// Opens a header of templates; epilogue.h closes it. Kernels often define one-letter macros such as N before their
// includes, so those that are names here are set aside.

#pragma push_macro("W")
#pragma push_macro("I")
#pragma push_macro("S")
#pragma push_macro("Q")
#pragma push_macro("O")
#pragma push_macro("N")
#pragma push_macro("T")
#pragma push_macro("V")
#undef W
#undef I
#undef S
#undef Q
#undef O
#undef N
#undef T
#undef V

// Clang has `if constexpr` in C++14 too, and it keeps the unused cases out of the IR.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++17-extensions"
