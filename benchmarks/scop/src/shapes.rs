//! Modules of any size.

/// What grows, a size that is large enough to measure, and a module of a given size.
type Shape = (&'static str, usize, fn(usize) -> String);

pub const GROWING: [Shape; 5] = [
    ("functions", 300, functions),
    ("sibling loops", 300, siblings),
    ("blocks in a row", 1000, blocks),
    ("branches on data", 300, branches),
    ("casts in a chain", 3000, casts),
];

fn function(name: usize, body: &str) -> String {
    format!("define void @f{name}(ptr %a, i64 %n) {{\nentry:\n{body}  ret void\n}}\n")
}

/// `for (iK = 0; iK < bound; iK++) body`, to continue a block.
fn counted(k: usize, bound: &str, body: &str) -> String {
    format!(
        "  br label %before{k}
before{k}:
  br label %head{k}
head{k}:
  %i{k} = phi i64 [ 0, %before{k} ], [ %next{k}, %latch{k} ]
  %more{k} = icmp slt i64 %i{k}, {bound}
  br i1 %more{k}, label %body{k}, label %after{k}
body{k}:
{body}  br label %latch{k}
latch{k}:
  %next{k} = add nsw i64 %i{k}, 1
  br label %head{k}
after{k}:
"
    )
}

/// `a[iK] = iK`.
fn store(k: usize) -> String {
    format!(
        "  %p{k} = getelementptr inbounds i64, ptr %a, i64 %i{k}\n  store i64 %i{k}, ptr %p{k}\n"
    )
}

fn functions(size: usize) -> String {
    let body = counted(0, "%n", &counted(1, "%i0", &store(1)));
    (0..size).map(|name| function(name, &body)).collect()
}

fn siblings(size: usize) -> String {
    function(0, &(0..size).map(|k| counted(k, "%n", &store(k))).collect::<String>())
}

/// One loop whose body is a store and then `size` parts.
fn long_body(size: usize, part: impl Fn(usize) -> String) -> String {
    function(0, &counted(0, "%n", &(store(0) + &(0..size).map(part).collect::<String>())))
}

fn blocks(size: usize) -> String {
    long_body(size, |k| format!("  br label %b{k}\nb{k}:\n  store i64 {k}, ptr %p0\n"))
}

fn branches(size: usize) -> String {
    long_body(size, |k| {
        format!(
            "  %x{k} = load i64, ptr %p0
  %c{k} = icmp eq i64 %x{k}, {k}
  br i1 %c{k}, label %then{k}, label %join{k}
then{k}:
  store i64 0, ptr %p0
  br label %join{k}
join{k}:
"
        )
    })
}

/// A loop whose bound has been narrowed and widened again and again.
fn casts(size: usize) -> String {
    let mut body = "  %w0 = add i64 %n, 0\n".to_owned();
    for k in 0..size / 2 {
        body +=
            &format!("  %t{k} = trunc i64 %w{k} to i32\n  %w{} = sext i32 %t{k} to i64\n", k + 1);
    }
    function(0, &(body + &counted(0, &format!("%w{}", size / 2), &store(0))))
}

/// In a triangular nest, each counter stays below the one around it.
pub fn nest(depth: usize, triangular: bool) -> String {
    let bound = |k| if triangular && k > 0 { format!("%i{}", k - 1) } else { "%n".to_owned() };
    function(0, &(0..depth).rev().fold(store(depth - 1), |body, k| counted(k, &bound(k), &body)))
}
