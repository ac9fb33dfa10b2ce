# The samples' rules see only the public headers, and link only the core.
myriad_sources(sample_sources samples)
add_library(myriad_samples STATIC ${sample_sources})
myriad_apply_flags(myriad_samples)
target_include_directories(myriad_samples PUBLIC .)
target_link_libraries(myriad_samples PUBLIC myriad::myriad_static)
