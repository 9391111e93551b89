//! Signature help. The call is found among the tokens as written, so it may be half-typed or in a macro.

use hlsl_sema::attributes::AttributeKind;
use hlsl_sema::intrinsics::{Intrinsic, Method};
use hlsl_syntax::{Token, TokenKind};
use lsp_types::{ParameterInformation, ParameterLabel, SignatureHelp, SignatureInformation};

use super::Context;
use crate::analysis::{Analysis, FileRange, Meaning, Signature, builtins, token_range};
use crate::protocol::{Client, Error, documentation};

pub fn signature_help(context: &mut Context) -> Result<Option<SignatureHelp>, Error> {
    let (analysis, cursor) = context.cursor()?;
    let tokens = analysis.files[cursor.file].tokens();
    let mut before = &tokens[..tokens.partition_point(|token| token.span.end as usize <= cursor.start)];
    while let Some((rest, argument)) = open_parenthesis(before) {
        before = rest;
        let Some(callee) = callee(rest) else { continue };
        let (signatures, chosen) = signatures(&analysis, token_range(cursor.file, callee));
        if signatures.is_empty() {
            continue;
        }
        let fits = |signature: &Signature| argument < signature.parameters.len().max(1) || is_variadic(signature);
        let active = chosen.filter(|&at| fits(&signatures[at])).or(signatures.iter().position(fits)).unwrap_or(0);
        let last = signatures[active].parameters.len().saturating_sub(1);
        return Ok(Some(SignatureHelp {
            active_signature: Some(active as u32),
            active_parameter: Some(if is_variadic(&signatures[active]) { argument.min(last) } else { argument } as u32),
            signatures: signatures.iter().map(|signature| information(signature, context.client)).collect(),
        }));
    }
    Ok(None)
}

fn is_variadic(signature: &Signature) -> bool {
    signature.parameters.last().is_some_and(|last| last.contains("..."))
}

/// The tokens before the innermost `(` that is still open, and the number of the argument after it.
fn open_parenthesis(tokens: &[Token]) -> Option<(&[Token], usize)> {
    let mut depth = 0;
    let mut commas = 0;
    for (at, token) in tokens.iter().enumerate().rev() {
        match token.kind {
            TokenKind::Semicolon | TokenKind::LBrace | TokenKind::RBrace => return None,
            TokenKind::RParen | TokenKind::RBracket => depth += 1,
            TokenKind::LParen if depth == 0 => return Some((&tokens[..at], commas)),
            TokenKind::LBracket if depth == 0 => commas = 0,
            TokenKind::LParen | TokenKind::LBracket => depth -= 1,
            TokenKind::Comma if depth == 0 => commas += 1,
            _ => {}
        }
    }
    None
}

/// The last word, or the one before the last template arguments.
fn callee(tokens: &[Token]) -> Option<&Token> {
    let mut depth = 0;
    let mut before =
        tokens.iter().rev().take_while(|token| !matches!(token.kind, TokenKind::LParen | TokenKind::Semicolon));
    let found = before.find(|token| {
        let is_outside = depth == 0;
        depth += match token.kind {
            TokenKind::Greater => 1,
            TokenKind::Shr => 2,
            TokenKind::Less if depth > 0 => -1,
            _ => 0,
        };
        is_outside && depth == 0
    });
    found.filter(|token| token.kind == TokenKind::Word)
}

/// All overloads, and the one that the checker has chosen.
fn signatures(analysis: &Analysis, callee: FileRange) -> (Vec<Signature>, Option<usize>) {
    let name = analysis.slice(callee);
    let types = &analysis.unit.program.types;
    let meanings = analysis.meanings(callee);
    let declarations = &analysis.declarations;
    let builtin = match meanings.first() {
        Some(&Meaning::Declaration(id)) => {
            let mut overloads = analysis.overloads_at(callee);
            let same = |other| declarations[other].canonical == declarations[id].canonical;
            if !overloads.iter().copied().any(same) {
                overloads.push(id);
            }
            let chosen = overloads.iter().copied().position(same).filter(|_| meanings.len() == 1);
            // Default arguments and comments are mostly on the first declaration.
            let describe = |id| {
                let first = if declarations[id].node.is_some() { declarations[id].canonical } else { id };
                let help = [first, id].map(|id| analysis.comment(id)).into_iter().find(|help| !help.is_empty());
                Some(Signature { help: help.unwrap_or_default(), ..analysis.signature(first)? })
            };
            return (overloads.into_iter().map(describe).collect::<Option<_>>().unwrap_or_default(), chosen);
        }
        Some(&Meaning::BuiltinMember(ty)) => {
            let method = types.object(ty).zip(Method::from_name(name));
            method.map(|(object, method)| builtins::method_signatures(types, object, method))
        }
        _ if let Some(intrinsic) = Intrinsic::from_name(name) => Some(builtins::intrinsic_signatures(intrinsic)),
        _ if analysis.files[callee.file].source[..callee.start].trim_end().ends_with('[')
            && let Some(attribute) = AttributeKind::from_name(name) =>
        {
            Some(vec![builtins::attribute_signature(attribute.info())])
        }
        _ => builtins::constructor_signature(name).map(|signature| vec![signature]),
    };
    (builtin.unwrap_or_default(), None)
}

fn information(signature: &Signature, client: Client) -> SignatureInformation {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut next = units(&signature.head) + units("(");
    let parameters = signature.parameters.iter().map(|parameter| {
        let offsets = [next, next + units(parameter)];
        next = offsets[1] + units(", ");
        let label = match client.has_label_offsets {
            true => ParameterLabel::LabelOffsets(offsets),
            false => ParameterLabel::Simple(parameter.clone()),
        };
        ParameterInformation { label, documentation: None }
    });
    SignatureInformation {
        label: signature.label(),
        documentation: documentation(&signature.help),
        parameters: Some(parameters.collect()),
        active_parameter: None,
    }
}
