"""The conda-forge packages of each pinned version: NAME=VERSION=BUILD to SHA-256.

A version has groups of packages that are installed one by one, because the
solver checks constraints even when it is told to ignore dependencies.
"""

visibility("//sycl/...")

# Builds that work with the libstdc++ of GCC 12, so that a program needs no second
# one: newer builds of tbb, and the ICU that other builds of libxml2 load, do not.
_RUNTIME_LIBRARIES = {
    "libhwloc=2.11.2=default_h3d81e11_1002": "2823a704e1d08891db0f3a5ab415a2b7e391a18f1e16d27531ef6a69ec2d36b9",
    "libiconv=1.18=h0cb94f2_3": "f943117edb9cd4d9c61cc972eee5a34291dc55ea7a6e9e38da104995841cbcb6",
    "liblzma=5.8.3=hb03c661_1": "9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab",
    "libxml2=2.13.9=h2cb61b6_0": "87ba9b4620cbc7e66a67da5008476c81e8218c3affba26a520b6dcd468c80173",
    "libzlib=1.3.2=h25fd6f3_3": "eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736",
    "ocl-icd=2.3.4=hb03c661_1": "75f3bf733523a338f73d6c276c4a26634877cd970edb558f2769d9fa52b100a9",
    "opencl-headers=2025.06.13=hecca717_0": "8de2f0cd8a659b01abf86e7fbb8cea4f28ada62fd288429a2bbc040db1b98dd0",
    "tbb=2022.1.0=h4ce085d_0": "b2819dd77faee0ea1f14774b603db33da44c14f7662982d4da4bbe76ac8a8976",
}

_LOCKS = {
    "compiler": {
        "2024.2.1": [_RUNTIME_LIBRARIES, {
            "dpcpp_impl_linux-64=2024.2.1=h400c556_1080": "2576b66ffd214596b8af9edb50015af9eb984c4bdc8039f22703b4b66e283b39",
            "intel-cmplr-lib-rt=2024.2.1=h04fd95a_1080": "c739b865328616337a217d1f7622005ca35df509ca86dd6a143723daac873ea2",
            "intel-cmplr-lib-ur=2024.2.1=h7a4b287_1080": "3b49b2cf6be429a35da508f4da7d0e2e7c3c1c31084bd9d950180abaf7c2d328",
            "intel-cmplr-lic-rt=2024.2.1=ha770c72_1080": "910bb6c0091fc9fb48b8a0b940f64ae5db312c03b96fd615862e17faebac43af",
            "intel-opencl-rt=2024.2.1=h5a16d59_1080": "e584b01518c4b652ed6c09818c1ea5a6dd411b16f67eeb0fcaef16ae2774b3c5",
            "intel-sycl-rt=2024.2.1=h7a4b287_1080": "e483016ac9e4d1b81bf372d5da394ed41e90ba4a466da4a1ab826f81e875ae17",
        }],
        "2025.1.0": [_RUNTIME_LIBRARIES, {
            "dpcpp_impl_linux-64=2025.1.0=h2a08c78_974": "9dad5324ba4999d5b3f2890b46fa87a983907b957559a9d9ee91c6234cb70a4e",
            "intel-cmplr-lib-rt=2025.1.0=h04fd95a_974": "1703d547d80bd089ada817cef1146a21c2c1f9dc723c221e138306874b4ef11f",
            "intel-cmplr-lib-ur=2025.1.0=h04fd95a_974": "c57eedc09397168f20874b1fe100bf2eb92ead66917db092141f308e3f7b46d5",
            "intel-cmplr-lic-rt=2025.1.0=ha770c72_974": "8bd0b4b605f5b1a346e06ca55913b958584ac86aa9a970b35fa427a163784d45",
            "intel-opencl-rt=2025.1.0=h08a433c_974": "70a99d8d3a0d1bbe787f2dc8dcf96c4be75c94188e187941dc02b5bc1d396d3e",
            "intel-sycl-rt=2025.1.0=h7a4b287_974": "426ace5ef016b5902089e30b19212504f8af9594d344b5d2fcbe6584ab725b7e",
            "umf=0.10.0=hb3528f5_356": "b337d8a59e3566f2b3e71096cd66766ea67c1887a08d061f5b6edcc94ec3c692",
        }],
        "2025.2.0": [_RUNTIME_LIBRARIES, {
            "dpcpp_impl_linux-64=2025.2.0=h2a08c78_768": "47f3fe3e052f84ee68482d81567cc826493aeeac7308ac18d741dd040aa6c13f",
            "intel-cmplr-lib-rt=2025.2.0=h04fd95a_768": "22ba201c99d29e2ad7173565f03cfd321ce426f508871d6d1ca6391993028db0",
            "intel-cmplr-lib-ur=2025.2.0=h04fd95a_768": "8e30f18b59afb1e7af82db477fa8b96b1370f9563fd1ff1f348b96387a271184",
            "intel-cmplr-lic-rt=2025.2.0=ha770c72_768": "e7803979e1d662d78f3cfa22cd4bd0ccea802b8f92eea58da660ace91ded4edd",
            "intel-opencl-rt=2025.2.0=he68e48a_768": "8a62db88d48dd87db2be1427572dd565d5f9f7cee80e63882461c1be90c1c8f6",
            "intel-sycl-rt=2025.2.0=h7a4b287_768": "08f29a192f74515ab639c13b76a65fd94eb632d4e593fc8753aeff88e87c34ca",
            "umf=0.11.0=h8a59203_396": "384d60277ed6ce5f9b30c91c4536202a471429b17e47810adaaf6bf6968c59c7",
        }],
        "2025.3.2": [_RUNTIME_LIBRARIES, {
            "dpcpp_impl_linux-64=2025.3.2=h2a08c78_832": "51c25b44cc7e671c998da38932f7e109af4f16fc3dd79776d792595f3ca986ed",
            "intel-cmplr-lib-rt=2025.3.2=h04fd95a_832": "1affe48279b1223a69fdd257d40ba333f382130b598e15fa98e9377e72fc9e98",
            "intel-cmplr-lib-ur=2025.3.2=h04fd95a_832": "eece1b5e1ec5e53af0f2732c61f8656e1880e97004760388583b578e1a7e7648",
            "intel-cmplr-lic-rt=2025.3.2=ha770c72_832": "34b9c0bfd266b404f174ee2e67310d20e39b9cc6ee35492f82f26f7bc321a38e",
            "intel-opencl-rt=2025.3.2=he68e48a_832": "23b21b64755067123b02d8d4c56571420e8681b26b4e5514ec1b5f0beb4800c5",
            "intel-sycl-rt=2025.3.2=h7a4b287_832": "296eb46b5bfbfe10737c9f4a93695711a3b206766fd74fe478199b333dee725e",
            "umf=1.0.3=h720b5ae_17": "a7c7f3ab2c184d7439463203298d6b75e12e93ccb79bc5a56b2ea8f040f5a0ee",
        }],
    },
    "cuda": {
        "12.9": [{
            "cuda-cudart-dev_linux-64=12.9.79=h3f2d84a_0": "ffe86ed0144315b276f18020d836c8ef05bf971054cf7c3eb167af92494080d5",
            "cuda-driver-dev_linux-64=12.9.79=h3f2d84a_0": "a15574d966e73135a79d5e6570c87e13accdb44bd432449b5deea71644ad442c",
            "cuda-nvcc-tools=12.9.86=he02047a_2": "0e849be7b5e4832ca218ec2c48a9ba3a15a984f629e2e54f38a53f4f57220341",
            "cuda-nvvm-tools=12.9.86=h4bc722e_2": "45f5e881ed0d973132a5475a0b5c066db6e748ef3a831a14dba8374b252e0067",
        }],
        "13.0": [{
            "cuda-cudart-dev_linux-64=13.0.96=h376f20c_0": "9730992d8a9696cb740420a40340e8ae142e26ec42e0cb3a74c6bfb9f3d43d75",
            "cuda-driver-dev_linux-64=13.0.96=h376f20c_0": "00baf846f6e109df717f8b1602118ad1c46e3ba9b1864d676e420e3544d416ac",
            "cuda-nvcc-tools=13.0.88=he02047a_0": "b9cd738b3bb8eeba112c423acc3a922a6526ed6b7c72d1857cf3ade55073dc76",
            "cuda-nvvm-tools=13.0.88=h4bc722e_0": "248e9c7df5fe8aebe403dadc3ae79ae710d518d760ea9c0e9714c3b5e21800a5",
        }],
    },
    "rocm": {
        "6.4.3": [{
            "rocm-device-libs=6.4.3=hc43e286_0": "40ffc06c3bd954d703d98287ef7c9d412684b5cbf6466d012accbed6d9cff1af",
        }],
    },
}

PRODUCTS = {
    "compiler": struct(title = "the SYCL compiler", locks = _LOCKS["compiler"], specs = ["dpcpp_impl_linux-64={}"]),
    "cuda": struct(title = "CUDA", locks = _LOCKS["cuda"], specs = ["cuda-version={}", "cuda-nvcc-tools", "cuda-nvvm-impl", "cuda-nvvm-tools", "cuda-cudart-dev", "cuda-driver-dev_linux-64"]),
    "rocm": struct(title = "the ROCm device libraries", locks = _LOCKS["rocm"], specs = ["rocm-device-libs={}"]),
}
