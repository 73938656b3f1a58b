"""NVIDIA's libraries on conda-forge: for each library and version of CUDA, NAME=VERSION=BUILD to SHA-256."""

visibility("//sycl/...")

CUDA_PACKAGES = {
    "cublas": {
        "12.9": {
            "libcublas-dev=12.9.2.10=h676940d_0": "3a68ef147c0a7fdd59286e49c4dd1a03be9ea6180b12ee5324ecd555c17419bb",
            "libcublas=12.9.2.10=h676940d_0": "16666002786d59dd7d62ddbeffe08c4118d882c986c6bf72443c7f983c24fb0a",
        },
        "13.0": {
            "libcublas-dev=13.1.0.3=h676940d_0": "d56ac7ec0071a9de110172d194284ce10a3d5883ed0da50af8b21c23f918db50",
            "libcublas=13.1.0.3=h676940d_0": "95815de44cab985f15de39b526fff06e9bdaecb5d644d0f2b13854088ebbbaed",
        },
    },
    "cudart": {
        "12.9": {
            "cuda-cccl_linux-64=12.9.27=ha770c72_0": "2ee3b9564ca326226e5cda41d11b251482df8e7c757e333d28ec75213c75d126",
            "cuda-crt-dev_linux-64=12.9.86=ha770c72_2": "e6257534c4b4b6b8a1192f84191c34906ab9968c92680fa09f639e7846a87304",
            "cuda-cudart-dev_linux-64=12.9.79=h3f2d84a_0": "ffe86ed0144315b276f18020d836c8ef05bf971054cf7c3eb167af92494080d5",
            "cuda-cudart_linux-64=12.9.79=h3f2d84a_0": "6cde0ace2b995b49d0db2eefb7bc30bf00ffc06bb98ef7113632dec8f8907475",
        },
        "13.0": {
            "cuda-cccl_linux-64=13.0.85=ha770c72_0": "a6e372858d440e3adcea6902a013f9e5df5794ac414532bf21340919565406fc",
            "cuda-crt-dev_linux-64=13.0.88=ha770c72_0": "dff9f97d3c8f47e1e4b6d486401d11a2d8aa9474a07adbd177b042a8cb640e1f",
            "cuda-cudart-dev_linux-64=13.0.96=h376f20c_0": "9730992d8a9696cb740420a40340e8ae142e26ec42e0cb3a74c6bfb9f3d43d75",
            "cuda-cudart_linux-64=13.0.96=h376f20c_0": "a24fc5d9d229328c4165c1e08a53717a804b70832ef5365ed3071c7e8ef2d72f",
        },
    },
    "cufft": {
        "12.9": {
            "libcufft-dev=11.4.1.4=hecca717_1": "1cec99c995b321f4184075194bf0306584092e5ac4bdd39c48a22b56b0ab3cee",
            "libcufft=11.4.1.4=hecca717_1": "62d4214c182c89cfb02271a42eaac56a41f50bbbea3b0d795a8e33f167a39a4e",
        },
        "13.0": {
            "libcufft-dev=12.0.0.61=hecca717_0": "cf7be829e3f8c8c9c81f1ad94621dce06281189a453ef97165df41bb4941a654",
            "libcufft=12.0.0.61=hecca717_0": "4a5cf8480063bad90408dedc81c86557ee26a3fc8ddfbee3918e48938510e0ee",
        },
    },
    "curand": {
        "12.9": {
            "libcurand-dev=10.3.10.19=h676940d_1": "b506f93e7bea6d0e060f09f4bac6db3f57586084ac309db0d44b3756f5b0bc80",
            "libcurand=10.3.10.19=h676940d_1": "3d40daf956b220cc367a6306ede1e259446fb844051bcfed87c46539cc1aaf03",
        },
        "13.0": {
            "libcurand-dev=10.4.0.35=h676940d_1": "9f8cd71ba7a4a61e3788895ee1f60d10970318e27aa624c90c175954df89cdc1",
            "libcurand=10.4.0.35=h676940d_1": "803570e401b3841ba426163f941a89e255d8408efff83fcdfee37214e5f92927",
        },
    },
    "cusolver": {
        "12.9": {
            "libcusolver-dev=11.7.5.82=h676940d_2": "f2a974af90ecf6e47c2780741b5351c5f21d20bf6b9fb4448966f07d23ad27b8",
            "libcusolver=11.7.5.82=h676940d_2": "8691cf6b1585cf6251663029e00485da5a912f6ca0ff7e5c31a6d8d604b29253",
        },
        "13.0": {
            "libcusolver-dev=12.0.4.66=h676940d_1": "34287ec09a3baa32a7583a100911be4aa945851fdfa4435ef6bbb416482a49b0",
            "libcusolver=12.0.4.66=h676940d_1": "f4b0027bb381ca46368ee65a24c0337b80ef32eda2d8b7a686d51661549a8d23",
        },
    },
    "cusparse": {
        "12.9": {
            "libcusparse-dev=12.5.10.65=hecca717_2": "c6d7ec3ccef6dce988c3acc93198973ec9ff5aa9ffe99e07dd953c2d3b409a3b",
            "libcusparse=12.5.10.65=hecca717_2": "7b511549a22df408d36dadbeabdfd9c35b124d9d6f000b29ffcbe4b38b7faeb7",
        },
        "13.0": {
            "libcusparse-dev=12.6.3.3=hecca717_0": "b94b6e57b6f96bf39b55ea108f8bf4ee68bbcf27c8a6f891fe26828661deec78",
            "libcusparse=12.6.3.3=hecca717_0": "b92a14a7fa4d22acd794c96c41d2299573de1ac6261900c15a0c023e59bf0b2c",
        },
    },
    "nvjitlink": {
        "12.9": {
            "libnvjitlink=12.9.86=hecca717_2": "3b1c851f4fc42d347ce1c1606bdd195343a47f121e0fceb7a1f1e5aa1d497da9",
        },
        "13.0": {
            "libnvjitlink=13.0.88=hecca717_0": "3cb21ce5d8dd92024e7ae983964231bf45aefada70509ca0a85e3aab32923f2f",
        },
    },
}
