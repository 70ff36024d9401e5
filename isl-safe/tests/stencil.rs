//! The example's C computes what the loops that it started from do.

use std::process::Command;
use std::{env, fs};

use isl_safe::{Context, assert_same};

#[allow(dead_code, reason = "its main")]
#[path = "../examples/stencil.rs"]
mod example;

const DRIVER: &str = r#"
#include <stdio.h>
#include <string.h>
int main(void) {
  int sizes = 0;
  for (int steps = 0; steps < 11; steps += 2)
    for (int n = 1; n < 24; n += 2, sizes++) {
      unsigned a[n][n], b[n][n];
      for (int k = 0; k < n * n; k++)
        a[k / n][k % n] = b[k / n][k % n] = k * 2654435761u + 1;
      stencil(steps, n, a);
      for (int t = 0; t < steps; t++)
        for (int i = 1; i < n - 1; i++)
          for (int j = 1; j < n - 1; j++)
            b[i][j] += b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1];
      if (memcmp(a, b, sizeof a))
        return printf("%d steps on %d cells differ", steps, n);
    }
  printf("%d sizes agree", sizes);
}
"#;

#[test]
fn the_tiled_stencil_equals_the_plain_one() {
    let domain = example::domain(&Context::new()).unwrap();
    let dependences = example::dependences(&domain).unwrap();
    let distances = dependences.clone().deltas().unwrap().project_out_all_params().unwrap();
    assert_same!(distances, "{ S[0, 0, 1]; S[0, 1, 0]; S[1, 0, 0]; S[1, -1, 0]; S[1, 0, -1] }");

    let code = example::to_c(example::tiled(domain, dependences, 4).unwrap()).unwrap();
    assert_eq!(code.matches("for (").count(), 6, "{code}");
    let program = format!("{}/stencil-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let source = format!("{program}.c");
    fs::write(&source, code + DRIVER).unwrap();
    let compiler = env::var("CC").unwrap_or_else(|_| "cc".into());
    let mut words = compiler.split_whitespace();
    let status =
        Command::new(words.next().unwrap()).args(words).args([&source, "-o", &program]).status();
    assert!(status.unwrap().success());
    assert_eq!(
        String::from_utf8_lossy(&Command::new(&program).output().unwrap().stdout),
        "72 sizes agree"
    );
    [source, program].iter().try_for_each(fs::remove_file).unwrap();
}
