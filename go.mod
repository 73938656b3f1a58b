module github.com/rulessycl/rules_sycl

go 1.26.8
