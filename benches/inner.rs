//! `criterion` benchmarks of the inner loops: `cargo bench --bench inner --features microbench`.

fn main() {
    winproof::microbench::run();
}
