//! The text of an operation on vectors, from that of the same on scalars.

use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::write::additions::Additions;
use crate::program::Refusal;

const NO_FORM: Refusal = Refusal::Text("an instruction with no known form for vectors");

/// `<4 x double>`, or the type itself for one lane.
pub(super) fn vector_type(ty: &str, width: u32) -> String {
    if width == 1 { ty.to_owned() } else { format!("<{width} x {ty}>") }
}

fn is_type(word: &str) -> bool {
    matches!(word, "float" | "double" | "i1" | "i8" | "i16" | "i32" | "i64")
}

fn is_constant(word: &str) -> bool {
    word.starts_with(|own: char| own.is_ascii_digit() || own == '-' || own == '+')
        || matches!(word, "true" | "false" | "undef" | "poison")
}

/// Widens each type and constant of an operation whose local operands are vectors already:
/// `fmul double %v, 2.0` gives `fmul <2 x double> %v, <double 2.0, double 2.0>`.
pub(super) fn widened(
    operation: &str,
    width: u32,
    additions: &mut Additions,
) -> Result<String, Refusal> {
    let (mut cursor, mut words) = (Cursor::new(operation, 0, 0), Vec::<String>::new());
    let (mut types, mut scalar, mut callee) = (Vec::new(), "", None);
    while cursor.token != Token::End {
        let (token, word) = (cursor.token, cursor.take());
        // The flag of `llvm.abs` or `llvm.ctlz` stays one `i1`.
        let is_flag = |ty: &str| callee.is_some() && ty == "i1";
        words.push(match token {
            Token::Word if is_type(word) => {
                scalar = word;
                types.push(vector_type(word, if is_flag(word) { 1 } else { width }));
                types[types.len() - 1].clone()
            }
            Token::Word if is_constant(word) && !is_flag(scalar) && !scalar.is_empty() => {
                format!("<{}>", vec![format!("{scalar} {word}"); width as usize].join(", "))
            }
            Token::Global
                if let Some((family, ty)) =
                    word.rsplit_once('.').filter(|_| word.starts_with("@llvm.")) =>
            {
                format!("@{}", callee.insert(format!("{}.v{width}{ty}", &family[1..])))
            }
            Token::Comma if cursor.token == Token::Metadata => {
                words.push(format!(", {}", &operation[cursor.start()..]));
                break;
            }
            Token::OpenParen if callee.is_some() && types.len() == 1 => word.to_owned(),
            Token::Word | Token::Local | Token::Comma | Token::CloseParen => {
                word.trim_end().to_owned()
            }
            Token::AttributeGroup => continue,
            _ => return Err(NO_FORM),
        });
    }
    if let Some((name, (result, parameters))) = callee.zip(types.split_first()) {
        additions.call(result, &name, &parameters.join(", "));
    }
    Ok(words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::{Additions, widened};

    #[test]
    fn types_constants_and_intrinsics_are_widened() {
        let additions = &mut Additions::default();
        let mut wide = |text| widened(text, 2, additions).ok();
        assert_eq!(
            wide("fmul double %v, 2.0").unwrap(),
            "fmul <2 x double> %v , <double 2.0, double 2.0>"
        );
        assert_eq!(
            wide("sext i8 %v to i32, !dbg !7").unwrap(),
            "sext <2 x i8> %v to <2 x i32> , !dbg !7"
        );
        assert_eq!(
            wide("tail call i32 @llvm.abs.i32(i32 %v, i1 true) #3").unwrap(),
            "tail call <2 x i32> @llvm.abs.v2i32 ( <2 x i32> %v , i1 true )"
        );
        assert_eq!(wide("add i64 %v, ptrtoint (ptr @g to i64)"), None);
        assert_eq!(additions.calls[0].1, "declare <2 x i32> @llvm.abs.v2i32(<2 x i32>, i1)");
    }
}
