//! Renders a chat template with MiniJinja, set up as transformers sets up Jinja.
//!
//! This is a crate of its own so that it becomes a WebAssembly module of its own, which only a chat downloads. A
//! template comes from a stranger's checkpoint, so it can read no file, and its work and its output are bounded.

mod to_json;

use jiff::civil::DateTime;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Error, ErrorKind, Value, context};

/// MiniJinja charges one unit for an instruction, or for 64 bytes of data. A published template needs about a hundred
/// for each message.
const MAX_FUEL: u64 = 1_000_000;
/// Of a template, and of what it writes.
const MAX_BYTES: usize = 1_000_000;

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The template is too long, works too long or writes too much.
    PastLimit,
    /// It is not valid, or it refuses the messages. This says why.
    Failed(String),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let mut causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
        if causes.any(|cause| cause.downcast_ref().is_some_and(|cause: &Error| cause.kind() == ErrorKind::OutOfFuel)) {
            return Self::PastLimit;
        }
        Self::Failed(error.detail().map_or_else(|| error.kind().to_string(), str::to_owned))
    }
}

/// Renders the prompt for the assistant's next message. `variables` is a JSON object, and `now` is the local time, as
/// in `2025-03-14T09:26:53`.
pub fn render(template: &str, variables: &str, now: &str) -> Result<String, Fault> {
    if template.len() > MAX_BYTES {
        return Err(Fault::PastLimit);
    }
    let variables: Value = serde_json::from_str(variables).map_err(failure)?;
    let variables = context! { add_generation_prompt => true, tools => (), documents => (), ..variables };
    // Jinja reads every kind of line ending as a line feed.
    let template = without_generation_tags(&template.replace("\r\n", "\n").replace('\r', "\n"));
    let text = environment(now.parse().map_err(failure)?)?.render_str(&template, variables)?;
    if text.len() > MAX_BYTES { Err(Fault::PastLimit) } else { Ok(text) }
}

fn environment(now: DateTime) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_fuel(Some(MAX_FUEL));
    // Templates call Python's methods, as in `content.split("</think>")`.
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.add_filter("tojson", to_json::filter);
    environment.add_function("raise_exception", |message: String| Err::<Value, _>(failure(message)));
    environment
        .add_function("strftime_now", move |format: &str| jiff::fmt::strtime::format(format, now).map_err(failure));
    Ok(environment)
}

fn failure(cause: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause.to_string())
}

/// transformers adds the tag `{% generation %}`, which marks the assistant's text for training and writes what it
/// encloses. So does `{% if true %}`.
fn without_generation_tags(template: &str) -> String {
    let rewrite = |piece: &str| {
        let Some((tag, rest)) = piece.split_once("%}") else { return piece.to_owned() };
        match tag.trim_matches(['-', '+']).trim() {
            "generation" => format!("{}%}}{rest}", tag.replace("generation", "if true")),
            "endgeneration" => format!("{}%}}{rest}", tag.replace("endgeneration", "endif")),
            _ => piece.to_owned(),
        }
    };
    template.split("{%").map(rewrite).collect::<Vec<_>>().join("{%")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(template: &str) -> Result<String, Fault> {
        render(template, r#"{"messages": [{"role": "user", "content": "{{ 1 + 1 }}"}]}"#, "2025-03-04T09:26:53")
    }

    #[test]
    fn a_message_is_written_and_never_run() {
        assert_eq!(rendered("{{ messages[0].content }}").unwrap(), "{{ 1 + 1 }}");
    }

    #[test]
    fn line_endings_and_the_date_are_as_in_python() {
        assert_eq!(rendered("{% if true %}\r\na\r\nb\rc{% endif %}\r\n").unwrap(), "a\nb\nc");
        assert_eq!(rendered("{{ strftime_now('%d %b %Y') }}").unwrap(), "04 Mar 2025");
    }

    #[test]
    fn a_refusal_keeps_its_own_words() {
        assert_eq!(rendered("{{ raise_exception('Take turns.') }}"), Err(Fault::Failed("Take turns.".into())));
    }

    #[test]
    fn endless_work_and_endless_output_are_stopped() {
        let bombs = [
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
            "{% set s = namespace(t='ab') %}{% for a in range(64) %}{% set s.t = s.t ~ s.t %}{% endfor %}",
            "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(40) }}",
            "{{ messages[0].content * 200000 }}",
            "{% set s = namespace(t=[1]) %}{% for a in range(40) %}{% set s.t = [s.t, s.t] %}{% endfor %}\
                {{ s.t | tojson }}",
            &"a".repeat(MAX_BYTES + 1),
        ];
        for bomb in bombs {
            assert_eq!(rendered(bomb), Err(Fault::PastLimit), "{bomb:.90}");
        }
    }

    #[test]
    fn a_template_cannot_read_a_file_or_nest_without_end() {
        let nested = format!("{{{{ {}1{} }}}}", "(".repeat(100_000), ")".repeat(100_000));
        for template in ["{% include 'Cargo.toml' %}", "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", &nested] {
            assert!(matches!(rendered(template), Err(Fault::Failed(_))), "{template:.90}");
        }
    }
}
