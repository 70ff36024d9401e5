; Sorts the spans of some rows by their starts, and finds out whether a written one meets another.
;
; A span is { start, end, is written }. %$spans holds %$count of them, and %$spare has room for as many.
; Each `$` stands for a prefix that makes the names unique. It ends in $apart or in $failed.

  %$is.empty = icmp eq i64 %$count, 0
  br i1 %$is.empty, label %$apart, label %$survey

; Counts the bytes, and the places where a row starts below the one before it.
$survey:
  %$s = phi i64 [ 0, %$collected ], [ %$s.next, %$survey ]
  %$previous = phi i64 [ 0, %$collected ], [ %$s.start, %$survey ]
  %$descents = phi i64 [ 0, %$collected ], [ %$descents.next, %$survey ]
  %$bytes = phi i64 [ 0, %$collected ], [ %$bytes.next, %$survey ]
  %$s.at = getelementptr [3 x i64], ptr %$spans, i64 %$s
  %$s.start = load i64, ptr %$s.at
  %$s.end.at = getelementptr i64, ptr %$s.at, i64 1
  %$s.end = load i64, ptr %$s.end.at
  %$length = sub i64 %$s.end, %$s.start
  %$bytes.next = add i64 %$bytes, %$length
  %$descends = icmp ult i64 %$s.start, %$previous
  %$descent = zext i1 %$descends to i64
  %$descents.next = add i64 %$descents, %$descent
  %$s.next = add i64 %$s, 1
  %$s.more = icmp ult i64 %$s.next, %$count
  br i1 %$s.more, label %$survey, label %$surveyed

$surveyed:
  %$ascends = icmp eq i64 %$descents.next, 0
  br i1 %$ascends, label %$sorted, label %$weigh

; Each pass halves the number of ascending runs. Short rows are not worth many.
$weigh:
  %$mean = udiv i64 %$bytes.next, %$count
  %$earned = udiv i64 %$mean, %$bytes.per.pass
  %$allowed = add i64 %$earned, %$free.passes
  %$is.few = icmp ult i64 %$allowed, 63
  %$passes = select i1 %$is.few, i64 %$allowed, i64 63
  %$left = lshr i64 %$descents.next, %$passes
  %$pays = icmp eq i64 %$left, 0
  br i1 %$pays, label %$pass, label %$failed

; A natural merge sort. A pass merges the runs [low, middle) and [middle, high), pair after pair.
$pass:
  %$from = phi ptr [ %$spans, %$weigh ], [ %$to, %$passed ]
  %$to = phi ptr [ %$spare, %$weigh ], [ %$from, %$passed ]
  br label %$pair

$pair:
  %$low = phi i64 [ 0, %$pass ], [ %$high, %$merged ]
  br label %$extend

; Until the first run ends, %$middle is 0.
$extend:
  %$last = phi i64 [ %$low, %$pair ], [ %$high, %$compare ]
  %$middle = phi i64 [ 0, %$pair ], [ %$middle.next, %$compare ]
  %$high = add i64 %$last, 1
  %$in.first = icmp eq i64 %$middle, 0
  %$has.next = icmp ult i64 %$high, %$count
  br i1 %$has.next, label %$compare, label %$found

$compare:
  %$last.at = getelementptr [3 x i64], ptr %$from, i64 %$last
  %$last.start = load i64, ptr %$last.at
  %$next.at = getelementptr [3 x i64], ptr %$from, i64 %$high
  %$next.start = load i64, ptr %$next.at
  %$rises = icmp ule i64 %$last.start, %$next.start
  %$middle.next = select i1 %$rises, i64 %$middle, i64 %$high
  %$goes.on = or i1 %$rises, %$in.first
  br i1 %$goes.on, label %$extend, label %$found

$found:
  %$split = select i1 %$in.first, i64 %$high, i64 %$middle
  br label %$merge

; A run that is used up reads the pair's last span instead, and is not chosen.
$merge:
  %$k = phi i64 [ %$low, %$found ], [ %$k.next, %$merge ]
  %$a = phi i64 [ %$low, %$found ], [ %$a.next, %$merge ]
  %$b = phi i64 [ %$split, %$found ], [ %$b.next, %$merge ]
  %$has.a = icmp ult i64 %$a, %$split
  %$lacks.b = icmp eq i64 %$b, %$high
  %$a.safe = select i1 %$has.a, i64 %$a, i64 %$last
  %$b.safe = select i1 %$lacks.b, i64 %$last, i64 %$b
  %$a.at = getelementptr [3 x i64], ptr %$from, i64 %$a.safe
  %$b.at = getelementptr [3 x i64], ptr %$from, i64 %$b.safe
  %$a.start = load i64, ptr %$a.at
  %$b.start = load i64, ptr %$b.at
  %$a.lower = icmp ule i64 %$a.start, %$b.start
  %$a.first = and i1 %$has.a, %$a.lower
  %$takes.a = or i1 %$a.first, %$lacks.b
  %$source = select i1 %$takes.a, ptr %$a.at, ptr %$b.at
  %$target = getelementptr [3 x i64], ptr %$to, i64 %$k
  %$word.0 = load i64, ptr %$source
  store i64 %$word.0, ptr %$target
  %$source.1 = getelementptr i64, ptr %$source, i64 1
  %$target.1 = getelementptr i64, ptr %$target, i64 1
  %$word.1 = load i64, ptr %$source.1
  store i64 %$word.1, ptr %$target.1
  %$source.2 = getelementptr i64, ptr %$source, i64 2
  %$target.2 = getelementptr i64, ptr %$target, i64 2
  %$word.2 = load i64, ptr %$source.2
  store i64 %$word.2, ptr %$target.2
  %$a.step = zext i1 %$takes.a to i64
  %$b.step = xor i64 %$a.step, 1
  %$a.next = add i64 %$a, %$a.step
  %$b.next = add i64 %$b, %$b.step
  %$k.next = add i64 %$k, 1
  %$k.more = icmp ult i64 %$k.next, %$high
  br i1 %$k.more, label %$merge, label %$merged

$merged:
  br i1 %$has.next, label %$pair, label %$passed

$passed:
  %$was.one.pair = icmp eq i64 %$low, 0
  br i1 %$was.one.pair, label %$sorted, label %$pass

$sorted:
  %$ordered = phi ptr [ %$spans, %$surveyed ], [ %$to, %$passed ]
  br label %$sweep

; A written span must start behind all before it, and any other behind those that are written.
$sweep:
  %$i = phi i64 [ 0, %$sorted ], [ %$i.next, %$clear ]
  %$any.end = phi i64 [ 0, %$sorted ], [ %$any.end.next, %$clear ]
  %$written.end = phi i64 [ 0, %$sorted ], [ %$written.end.next, %$clear ]
  %$start.at = getelementptr [3 x i64], ptr %$ordered, i64 %$i
  %$start = load i64, ptr %$start.at
  %$end.at = getelementptr i64, ptr %$start.at, i64 1
  %$end = load i64, ptr %$end.at
  %$flag.at = getelementptr i64, ptr %$start.at, i64 2
  %$flag = load i64, ptr %$flag.at
  %$is.written = icmp ne i64 %$flag, 0
  %$limit = select i1 %$is.written, i64 %$any.end, i64 %$written.end
  %$meets = icmp ult i64 %$start, %$limit
  br i1 %$meets, label %$failed, label %$clear

$clear:
  %$reaches = icmp ugt i64 %$end, %$any.end
  %$any.end.next = select i1 %$reaches, i64 %$end, i64 %$any.end
  %$written.end.next = select i1 %$is.written, i64 %$end, i64 %$written.end
  %$i.next = add i64 %$i, 1
  %$i.more = icmp ult i64 %$i.next, %$count
  br i1 %$i.more, label %$sweep, label %$apart
