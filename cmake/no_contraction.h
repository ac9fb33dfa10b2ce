/* Put before every file for cl and clang-cl. Under /fp:precise, clang-cl and any cl before Visual
 * Studio 2022 may fuse a multiply and an add, and cl has no flag that stops just that. */
#if defined(__clang__)
#pragma clang fp contract(off)
#else
#pragma fp_contract(off)
#endif
