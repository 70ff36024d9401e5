//! Any text is read into well-formed functions or refused at a place within it, whatever its line
//! endings.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scop::llvm::parse;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    // Here broken text is as interesting as valid text.
    if seed.is_multiple_of(3) {
        scop_fuzz::mutate(data, size, max_size, seed)
    } else {
        libfuzzer_sys::fuzzer_mutate(data, size, max_size)
    }
});

fuzz_target!(|text: &str| {
    let result = parse(text);
    match &result {
        Ok(module) => module.functions().for_each(scop_fuzz::assert_well_formed),
        Err(error) => {
            assert!((1..=text.split(['\r', '\n']).count()).contains(&error.line()));
            let (line, mark) = error.excerpt();
            assert!(line.get(mark).is_some());
        }
    }
    if !text.contains('\r') {
        let outcome = |result: Result<scop::llvm::Module, scop::llvm::ParseError>| {
            let sizes =
                |f: &scop::ir::Function| (f.values().len(), f.terminator_location(f.entry()));
            result
                .map(|module| module.functions().map(sizes).collect::<Vec<_>>())
                .map_err(|e| e.line())
        };
        // Without line feeds, the reader also has to find each body's end by counting brackets.
        assert_eq!(outcome(parse(&text.replace('\n', "\r"))), outcome(result));
    }
});
