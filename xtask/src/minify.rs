//! Minifies the site's stylesheets with Lightning CSS, and its scripts with Oxc.
//!
//! Both are libraries, so that building the site needs nothing but Rust. Each parses the source and prints it
//! compactly. Neither is asked to lower syntax, merge rules or optimise code.

use anyhow::{Result, anyhow, bail};
use lightningcss::stylesheet::{ParserOptions, PrinterOptions, StyleSheet};
use oxc::allocator::Allocator;
use oxc::ast::ast::Program;
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::mangler::{MangleOptions, Mangler};
use oxc::parser::Parser;
use oxc::span::SourceType;

pub fn stylesheet(source: &str) -> Result<String> {
    let sheet = StyleSheet::parse(source, ParserOptions::default()).map_err(|cause| anyhow!("{cause}"))?;
    Ok(sheet.to_css(PrinterOptions { minify: true, ..PrinterOptions::default() })?.code)
}

/// Drops a script's comments and spaces, and shortens the names that no other script can see.
pub fn script(source: &str) -> Result<String> {
    let allocator = Allocator::default();
    let program = parse(&allocator, source)?;
    let top_level = program.body.iter().any(|statement| statement.is_module_declaration());
    let short_names =
        Mangler::new().with_options(MangleOptions { top_level, ..MangleOptions::default() }).build(&program);
    // Annotations are the comments that bundlers read, such as `@vite-ignore` and `webpackIgnore`.
    let comments = CommentOptions { annotation: true, ..CommentOptions::disabled() };
    let printer = Codegen::new()
        .with_options(CodegenOptions { comments, ..CodegenOptions::minify() })
        .with_scoping(Some(short_names.scoping))
        .with_private_member_mappings(Some(short_names.class_private_mappings));
    Ok(printer.build(&program).code)
}

/// Drops only a script's comments and indents. [`script`] writes strings as template literals, which the oldest
/// browsers cannot parse.
pub fn script_for_old_browsers(source: &str) -> Result<String> {
    let allocator = Allocator::default();
    let program = parse(&allocator, source)?;
    let options = CodegenOptions { comments: CommentOptions::disabled(), indent_width: 0, ..CodegenOptions::default() };
    Ok(Codegen::new().with_options(options).build(&program).code)
}

fn parse<'a>(allocator: &'a Allocator, source: &'a str) -> Result<Program<'a>> {
    let parsed = Parser::new(allocator, source, SourceType::mjs()).parse();
    if let Some(error) = parsed.errors.first() {
        bail!("{error}");
    }
    Ok(parsed.program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stylesheet_keeps_the_spaces_that_mean_something() {
        let source = "/* A note. */\n.a :focus {\n  top: max(1px + 2vw, var(--x));\n  content: \"a  /* b */\";\n}\n";
        assert_eq!(stylesheet(source).unwrap(), r#".a :focus{top:max(1px + 2vw, var(--x));content:"a  /* b */"}"#);
    }

    #[test]
    fn a_script_keeps_its_exports_and_the_comments_that_bundlers_read() {
        let source = "// A note.
            export function load(address) {
              return import(/* @vite-ignore */ /* webpackIgnore: true */ address);
            }";
        let minified = script(source).unwrap();
        for kept in ["export function load(", "/* @vite-ignore */", "/* webpackIgnore: true */"] {
            assert!(minified.contains(kept), "{minified}");
        }
        for dropped in ["note", "address"] {
            assert!(!minified.contains(dropped), "{minified}");
        }
    }

    #[test]
    fn a_script_for_old_browsers_gains_no_new_syntax() {
        let source = "// A note.\nvar greet = function (name) {\n  return \"Hello, \" + name;\n};\n";
        let expected = "var greet = function(name) {\nreturn \"Hello, \" + name;\n};\n";
        assert_eq!(script_for_old_browsers(source).unwrap(), expected);
    }

    #[test]
    fn a_syntax_error_is_reported() {
        assert!(script("const = 1;").is_err());
        assert!(stylesheet("..a { top: 0 }").is_err());
    }
}
