#if __SYCL_ANY_DEVICE_HAS_fp64__ || __SYCL_TARGET_NVIDIA_GPU_SM_80__
int depends_on_the_targets;
#endif
