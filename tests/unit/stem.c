#include "kernels/stem.h"

#include "testing.h"

static void expect_stem(const char *name, const char *wanted)
{
    struct buffer scratch = {0}, stem = {0};

    buffer_add(&stem, kernel_stem(text_of(name), &scratch));
    assert_string_equal(buffer_string(&stem), wanted);
    buffer_free(&scratch);
    buffer_free(&stem);
}

static void expect_whole(const char *name)
{
    expect_stem(name, name);
}

TEST(arguments_and_return_types_go)
{
    expect_stem("void ns::Roll<float, 4>(float*, int)", "ns::Roll");
    expect_stem("std::enable_if<!(false), void>::type ns::f<A<B>, (C)1>(D<E>)", "ns::f");
    expect_stem("f(int) [clone .kd]", "f");
    expect_whole("attn_fwd");
}

TEST(anonymous_namespaces_go_in_both_spellings)
{
    expect_stem("void at::(anonymous namespace)::f<int>(int)", "at::f");
    expect_stem("void at::<unnamed>::f<int>(T1)", "at::f");
    expect_stem("void <unnamed>::f<int>(T1)", "f");
}

TEST(mangled_names_and_wrappers_stay_whole)
{
    expect_whole("_ZN5aiter24add_rmsnorm_quant_kernelIDF16bEEvPT0_");
    expect_whole("void cutlass::Kernel2<cutlass_80_simt_sgemm>(Params)");
    expect_whole("void cutlass::device_kernel<flash::Fwd>(Params)");
    expect_whole("void kentry<2, Fmha>(Args)");
    expect_stem("void reduce_kernel<512>(Op)", "reduce_kernel");
}

TEST(only_inductor_loses_a_trailing_number)
{
    expect_stem("triton_poi_fused_mul_silu_12", "triton_poi_fused_mul_silu");
    expect_stem("triton_poi_fused_0", "triton_poi_fused");
    expect_whole("triton_poi_fused_log2");
    expect_whole("triton_mm_128");
    expect_whole("cta_per_row_1");
}

TEST(a_stem_is_empty_only_if_its_name_is)
{
    struct buffer scratch = {0};

    for (int trial = 0; trial < 10000; trial++) {
        char name[8];
        size_t size = random_below(sizeof name);

        for (size_t i = 0; i < size; i++)
            name[i] = "<>() :_a"[random_below(8)];

        struct text stem = kernel_stem((struct text){name, size}, &scratch);

        assert_true(stem.size <= size);
        assert_int_equal(stem.size == 0, size == 0);
    }
    buffer_free(&scratch);
}

static void expect_short(const char *name, size_t width, const char *wanted)
{
    struct buffer out = {0};

    kernel_add_short_name(&out, text_of(name), width);
    assert_string_equal(buffer_string(&out), wanted);
    buffer_free(&out);
}

TEST(a_short_name_loses_scopes_before_letters)
{
    expect_short("void ns::roll<float>(float*)", 8, "ns::roll");
    expect_short("void ns::roll<float>(float*)", 7, "roll");
    expect_short("_ZN2ns4rollIfEEvPT_", 8, "ns::roll");
    expect_short("void lib::Kernel2<gemm_64x64>(Params)", 20, "Kernel2<gemm_64x64>");
    expect_short("gemm_64x64_tn", 10, "gemm_64x64…");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_and_return_types_go),
        cmocka_unit_test(anonymous_namespaces_go_in_both_spellings),
        cmocka_unit_test(mangled_names_and_wrappers_stay_whole),
        cmocka_unit_test(only_inductor_loses_a_trailing_number),
        cmocka_unit_test(a_stem_is_empty_only_if_its_name_is),
        cmocka_unit_test(a_short_name_loses_scopes_before_letters),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
