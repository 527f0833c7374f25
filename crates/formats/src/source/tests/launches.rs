use super::cuda;
use crate::source::Launch;

fn launches(before: &str, body: &str) -> Vec<Launch> {
    cuda(&format!("{before}\nvoid run(int given) {{\n{body}\n}}\n")).launches
}

fn threads(before: &str, body: &str) -> Option<u32> {
    let [launch] = &launches(before, body)[..] else { panic!("not one launch in {body}") };
    launch.block_threads
}

#[test]
fn every_form_is_read() {
    for (body, form) in [
        ("ns::k<<<n >> 1, 64, 16, s>>>(v);", "chevrons"),
        ("k<P<int>, (1 > 2)> << < n >> 1, 64, 16, s >> > (v);", "chevrons"),
        ("hipLaunchKernelGGL(HIP_KERNEL_NAME(k<int, 2>), n >> 1, 64, 16, s, v);", "hipLaunchKernelGGL"),
        ("cudaLaunchKernel(reinterpret_cast<void *>(&k), n >> 1, 64, arguments, 16, s);", "cudaLaunchKernel"),
    ] {
        let launch = launches("", body).remove(0);
        let written =
            [&launch.grid, &launch.block, &launch.shared, &launch.stream].map(|part| part.as_deref().unwrap());
        assert_eq!(
            (&*launch.name, launch.form, launch.line, written),
            ("k", form, Some(3), ["n >> 1", "64", "16", "s"])
        );
        assert_eq!((launch.block_threads, launch.shared_bytes), (Some(64), Some(16)));
    }
    assert_eq!(threads("", "cuLaunchKernel(f, 1, 1, 1, 8, 4, 2, 0, 0, arguments, 0);"), Some(64));
}

#[test]
fn shifts_and_operators_are_no_launches() {
    assert_eq!(launches("struct S { friend L &operator<< <>(L &, V<V<V<int>>>(int)); };", "log << \"<<<\" << n;"), []);
}

#[test]
fn macros_and_host_only_branches_launch() {
    let [launch] = &launches("#define GO(k, n) k<<<n / 2, 32>>>()", "GO(fill, size);")[..] else { panic!() };
    assert_eq!((&*launch.kernel, launch.grid.as_deref(), launch.shared_bytes), ("fill", Some("size/2"), Some(0)));
    assert_eq!(threads("", "#ifndef __CUDA_ARCH__\nk<<<1, 32>>>();\n#endif"), Some(32));
}

#[test]
fn constants_give_the_block_size() {
    assert_eq!(threads("#define T (1 << 4)", "k<<<1, dim3(T, T)>>>();"), Some(256));
    assert_eq!(threads("namespace c { constexpr int a = 2, b = a * 0x10; }", "k<<<1, c::b>>>();"), Some(32));
    assert_eq!(threads("enum { A = 7, B };", "dim3 g(1), b{B, 2}; k<<<given / b.x, b>>>();"), Some(16));
    assert_eq!(threads("const int n = 1;", "int n = 96; { int n = 2; } printf(\"\", n); k<<<1, n>>>(n);"), Some(96));
}

#[test]
fn a_block_size_that_can_vary_is_null() {
    for write in ["n = given;", "n <<= 1;", "++n;", "read(&n);", "tune(n);", "cin >> n;", "int &r = n;"] {
        assert_eq!(threads("", &format!("int n = 64; k<<<1, n>>>(); {write}")), None, "{write}");
    }
    assert_eq!(threads("", "dim3 b(8, 8); b.y = 4; k<<<1, b>>>();"), None);
    assert_eq!(threads("", "for (int n = 32; n < 99;) k<<<1, n>>>();"), None);
    assert_eq!(threads("int n = 64;", "k<<<1, n>>>();"), None);
    assert_eq!(threads("const int given = 64;", "k<<<1, given>>>();"), None);
    assert_eq!(threads("const float f = 5;", "k<<<1, f / 2 * 64>>>();"), None);
    assert_eq!(threads("const int N = 8; template <int N = 4>", "k<<<1, N>>>();"), None);
}

#[test]
fn a_kernel_used_as_a_value_escapes() {
    let escapes = |body| cuda(&format!("__global__ void k() {{}}\nvoid run() {{ {body} }}")).functions[0].escapes;
    assert!(escapes("launch(k);"));
    assert!(!escapes("cudaFuncSetCacheConfig(k, c); k<<<1, 1>>>();"));
}

#[test]
fn a_name_is_followed_over_any_distance() {
    for statements in [0, 100, 300, 1000] {
        let far = "f(x);".repeat(statements);
        assert_eq!(threads("", &format!("int n = 64; {far} k<<<1, n>>>(); {far}")), Some(64));
        assert_eq!(threads("", &format!("int n = 64; {far} n = 3; {far} k<<<1, n>>>();")), None);
        assert_eq!(threads("", &format!("{{ int n = 64; k<<<1, n>>>(); {far} }} n = 3;")), Some(64));
    }
}

#[test]
fn thousands_of_functions_that_use_one_name_all_have_their_blocks() {
    let text: String = (1..=3000).map(|n| format!("void f{n}() {{ int block = {n}; k<<<1, block>>>(); }}\n")).collect();
    assert!(cuda(&text).launches.iter().map(|launch| launch.block_threads).eq((1..=3000).map(Some)));
}

#[test]
fn a_grid_is_a_function_of_the_kernels_arguments() {
    let grid = |body: &str| {
        let arguments = |index| [None, Some(1000), Some(20)][index];
        launches("", body).remove(0).sizes.grid.map(|extent| extent?.value(arguments))
    };
    let one_axis = [Some(4), Some(1), Some(1)];
    assert_eq!(grid("int blocks = (given + 255) / 256; k<<<blocks, 256>>>(v, given);"), one_axis);
    assert_eq!(grid("hipLaunchKernelGGL(k, dim3(m.rows / 256 + 1), dim3(256), 0, 0, v, m.rows);"), one_axis);
    assert_eq!(
        grid("dim3 b(16, 8), g(w / b.x, (h + b.y - 1) / b.y, depth()); k<<<g, b>>>(v, w, h);"),
        [Some(62), Some(3), None]
    );
    assert_eq!(grid("k<<<given / 256, 256>>>(v, given + 1);"), [None; 3]);
    // A constant that is passed on is both.
    let constant = "const int n = 512; k<<<n > 0 ? (n + 255) / 256 : 1, 256>>>(v, n);";
    assert_eq!((grid(constant), launches("", constant)[0].grid_size), (one_axis, Some([2, 1, 1])));
}
