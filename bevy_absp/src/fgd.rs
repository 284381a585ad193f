//! The editor's list of classes.

use crate::Classes;
use crate::class::Binding;
use crate::key::{Key, Kind};

impl Classes {
    /// An FGD for TrenchBroom: absp's classes, and the bound ones. A class of both has the keys of both.
    pub fn fgd(&self) -> String {
        let (mut bindings, mut base) = (self.bindings().clone(), absp::FGD.to_owned());
        bindings.sort_by(|a, b| a.class.cmp(&b.class));
        let own: Vec<_> = bindings
            .chunk_by(|a, b| a.class == b.class)
            .map(|bindings| define(bindings, &mut base))
            .collect();
        base + &own.concat()
    }
}

/// If `base` has the class, that becomes a base class of the new one.
fn define(bindings: &[Binding], base: &mut String) -> String {
    let class = &bindings[0].class;
    let mut heading = match bindings.iter().any(|binding| binding.has_brushes) {
        true => "@SolidClass".to_owned(),
        false => "@PointClass size(-8 -8 -8, 8 8 8)".to_owned(),
    };
    let mut help =
        bindings.iter().map(|binding| binding.help).find(|help| !help.is_empty()).map(quoted);
    let name = format!("= {class} :");
    let is_it = |line: &&str| {
        (line.starts_with("@SolidClass") || line.starts_with("@PointClass")) && line.contains(&name)
    };
    if let Some((line, (kind, rest))) =
        absp::FGD.lines().find(is_it).and_then(|line| Some((line, line.split_once(' ')?)))
    {
        *base = base.replace(
            line,
            &format!("@BaseClass {}", rest.replace(&name, &format!("= absp_{class} :"))),
        );
        heading = format!("{kind} base(absp_{class})");
        help =
            help.or(rest.split_once(&name).and_then(|parts| parts.1.split('"').nth(1)).map(quoted));
    }
    let keys: String = bindings.iter().flat_map(|binding| &binding.keys).map(line_of).collect();
    format!("\n{heading} = {class} : {}\n[\n{keys}]\n", help.unwrap_or_else(|| quoted(class)))
}

fn line_of(key: &Key) -> String {
    let (kind, choices) = match &key.kind {
        Kind::Switch => ("choices", vec!["0 : \"No\"".into(), "1 : \"Yes\"".into()]),
        Kind::Choice(names) => {
            ("choices", names.iter().map(|name| format!("{0} : {0}", quoted(name))).collect())
        }
        Kind::Whole => ("integer", Vec::new()),
        Kind::Number => ("float", Vec::new()),
        Kind::Colour => ("color255", Vec::new()),
        Kind::Text if key.name == "targetname" => ("target_source", Vec::new()),
        Kind::Text if key.name == "target" => ("target_destination", Vec::new()),
        Kind::Text | Kind::Vector => ("string", Vec::new()),
    };
    let default = match (&key.kind, key.default.as_deref()) {
        (_, None | Some("")) => String::new(),
        (Kind::Switch | Kind::Whole, Some(number)) => format!("{number} "),
        (_, Some(text)) => quoted(text) + " ",
    };
    let choices = match choices.is_empty() {
        true => String::new(),
        false => format!(" =\n    [\n        {}\n    ]", choices.join("\n        ")),
    };
    format!(
        "    {}({kind}) : {} : {default}: {}{choices}\n",
        key.name,
        quoted(key.name),
        quoted(key.help)
    )
}

/// Editors disagree about escapes, so what would need one is replaced.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'").replace('\\', "/").replace(char::is_control, " "))
}
