//! From the text of a key to a field of a component, and back.

use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy::reflect::{NamedField, TypeInfo};

use crate::{Help, Length, space::Space};

#[derive(Clone)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub help: &'static str,
    /// As a `.map` has it. None for a length, as the level's units are not known.
    pub default: Option<String>,
    is_length: bool,
}

#[derive(Clone)]
pub enum Kind {
    Switch,
    Whole,
    Number,
    Text,
    Vector,
    Colour,
    Choice(Vec<&'static str>),
}

/// A type that a key can fill.
trait Value: Reflect + Sized {
    const KIND: Kind;
    fn parse(text: &str) -> Option<Self>;
    fn write(&self) -> String;
}

macro_rules! numbers {
    ($kind:ident: $($number:ty)*) => {$(
        impl Value for $number {
            const KIND: Kind = Kind::$kind;
            fn parse(text: &str) -> Option<Self> {
                text.trim().parse().ok().filter(|&number: &Self| (number as f64).is_finite())
            }
            fn write(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
numbers!(Whole: u8 u16 u32 u64 usize i8 i16 i32 i64);
numbers!(Number: f32 f64);

impl Value for bool {
    const KIND: Kind = Kind::Switch;
    fn parse(text: &str) -> Option<Self> {
        i64::parse(text).map(|number| number != 0).or(text.trim().to_lowercase().parse().ok())
    }
    fn write(&self) -> String {
        u8::from(*self).to_string()
    }
}

impl Value for String {
    const KIND: Kind = Kind::Text;
    fn parse(text: &str) -> Option<Self> {
        Some(text.into())
    }
    fn write(&self) -> String {
        self.clone()
    }
}

impl Value for Vec3 {
    const KIND: Kind = Kind::Vector;
    fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<_> = text.split_whitespace().map(f32::parse).collect::<Option<_>>()?;
        numbers.try_into().ok().map(Self::from_array)
    }
    fn write(&self) -> String {
        format!("{} {} {}", self.x, self.y, self.z)
    }
}

impl Value for Color {
    const KIND: Kind = Kind::Colour;
    /// Editors write either 0 to 1 or 0 to 255.
    fn parse(text: &str) -> Option<Self> {
        let parts = Vec3::parse(text)?;
        Some(Self::srgb_from_array(
            (parts / if parts.max_element() > 1.0 { 255.0 } else { 1.0 }).into(),
        ))
    }
    fn write(&self) -> String {
        (self.to_srgba().to_vec3() * 255.0).round().write()
    }
}

/// The first result of a function of a [`Value`] that is something.
macro_rules! for_any_value {
    ($function:ident $arguments:tt) => {
        for_any_value!($function $arguments: bool u8 u16 u32 u64 usize i8 i16 i32 i64 f32 f64 String Vec3 Color)
    };
    ($function:ident $arguments:tt: $($value:ty)*) => {
        None$(.or_else(|| $function::<$value> $arguments))*
    };
}

/// None unless the field is a `T` or an `Option` of one.
fn inspect<T: Value>(field: &dyn PartialReflect) -> Option<(Kind, Option<String>)>
where
    Option<T>: Reflect,
{
    let value = field
        .try_downcast_ref::<T>()
        .map(Some)
        .or(field.try_downcast_ref::<Option<T>>().map(Option::as_ref))?;
    Some((T::KIND, value.map(T::write)))
}

fn assign<T: Value>(field: &mut dyn PartialReflect, text: &str) -> Option<()>
where
    Option<T>: Reflect,
{
    match field.try_downcast_mut::<T>() {
        Some(field) => *field = T::parse(text)?,
        None => *field.try_downcast_mut::<Option<T>>()? = Some(T::parse(text)?),
    }
    Some(())
}

impl Key {
    pub fn of(field: &NamedField, default: &dyn PartialReflect) -> Self {
        let choice = || {
            let Some(TypeInfo::Enum(info)) = field.type_info() else { return None };
            let name = |variant: &VariantInfo| {
                matches!(variant, VariantInfo::Unit(_)).then(|| variant.name())
            };
            let chosen = default.reflect_ref().as_enum().ok()?.variant_name().into();
            Some((Kind::Choice(info.iter().map(name).collect::<Option<_>>()?), Some(chosen)))
        };
        let Some((kind, default)) = for_any_value!(inspect(default)).or_else(choice) else {
            panic!(
                "no key can fill the field {:?}, a {}; give it #[reflect(ignore)]",
                field.name(),
                field.type_path()
            );
        };
        let (help, is_length) = (
            field.get_attribute::<Help>().map_or("", |help| help.0),
            field.has_attribute::<Length>(),
        );
        Self { name: field.name(), kind, help, default: default.filter(|_| !is_length), is_length }
    }

    pub fn fill(&self, field: &mut dyn PartialReflect, text: &str, space: &Space) -> Option<()> {
        let text = match &self.kind {
            Kind::Choice(names) => {
                let named = names.iter().find(|name| name.eq_ignore_ascii_case(text.trim()));
                let name = named.or_else(|| names.get(usize::parse(text)?))?;
                return field.try_apply(&DynamicEnum::new(*name, DynamicVariant::Unit)).ok();
            }
            Kind::Number if self.is_length => &(f32::parse(text)? * space.scale).write(),
            Kind::Vector if self.is_length => &space.vector(Vec3::parse(text)?.into()).write(),
            _ => text,
        };
        for_any_value!(assign(&mut *field, text))
    }

    pub fn expected(&self) -> String {
        match &self.kind {
            Kind::Switch => "0 or 1".into(),
            Kind::Whole => "a whole number in the field's range".into(),
            Kind::Number | Kind::Text => "a number".into(),
            Kind::Vector | Kind::Colour => "three numbers with spaces between them".into(),
            Kind::Choice(names) => format!("one of {}", names.join(", ")),
        }
    }
}
