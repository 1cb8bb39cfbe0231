//! Methods that several deserializers share.

/// Passes every method to the private deserializer that `self.run` supplies, which also turns its error into a `Diagnostic`.
macro_rules! forward_to_run {
    () => {
        forward_to_run! {
            deserialize_any() deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
            deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
            deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
            deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
            deserialize_identifier() deserialize_ignored_any()
            deserialize_unit_struct(name: &'static str)
            deserialize_newtype_struct(name: &'static str)
            deserialize_tuple(len: usize)
            deserialize_tuple_struct(name: &'static str, len: usize)
            deserialize_struct(name: &'static str, fields: &'static [&'static str])
            deserialize_enum(name: &'static str, variants: &'static [&'static str])
        }
    };
    ($($method:ident($($argument:ident: $type:ty),*))+) => {$(
        fn $method<V: serde::de::Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> $crate::Result<V::Value> {
            self.run(|inner| serde::Deserializer::$method(inner, $($argument,)* visitor))
        }
    )+};
}

/// Writes the named methods for a value that is always there: an `Option` is `Some` of it, a newtype wraps it, a
/// `String` is its `str`, and ignoring it takes no work. `numbers` and `enum` take a body: one for every type of
/// number, and one that gives the text which names the variant.
macro_rules! usual_methods {
    (numbers: |$this:ident, $visitor:ident| $body:expr) => {
        usual_methods! {
            @ each |$this, $visitor| $body,
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32
            deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f64
        }
    };
    (enum: |$this:ident| $text:expr) => {
        fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> SerdeResult<V::Value> {
            let $this = self;
            visitor.visit_enum(serde::de::value::StrDeserializer::new($text))
        }
    };
    ($($name:ident)+) => { $(usual_methods!(@ $name);)+ };
    (@ each |$this:ident, $visitor:ident| $body:expr, $($method:ident)+) => {
        $(usual_methods!(@ $method() |$this, $visitor| $body);)+
    };
    (@ option) => { usual_methods!(@ deserialize_option() |this, visitor| visitor.visit_some(this)); };
    (@ string) => { usual_methods!(@ deserialize_string() |this, visitor| this.deserialize_str(visitor)); };
    (@ ignored_any) => { usual_methods!(@ deserialize_ignored_any() |_this, visitor| visitor.visit_unit()); };
    (@ newtype_struct) => {
        usual_methods!(@ deserialize_newtype_struct(&'static str) |this, visitor| visitor.visit_newtype_struct(this));
    };
    (@ $method:ident($($name:ty)?) |$this:ident, $visitor:ident| $body:expr) => {
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $name,)? $visitor: V) -> SerdeResult<V::Value> {
            let $this = self;
            $body
        }
    };
}

pub(crate) use {forward_to_run, usual_methods};
