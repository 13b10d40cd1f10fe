// Undoes prologue.h.

#pragma clang diagnostic pop

#pragma pop_macro("W")
#pragma pop_macro("I")
#pragma pop_macro("S")
#pragma pop_macro("Q")
#pragma pop_macro("O")
#pragma pop_macro("N")
#pragma pop_macro("T")
#pragma pop_macro("V")
