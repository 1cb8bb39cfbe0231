//! Shares the methods of the two public deserializers.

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

pub(crate) use forward_to_run;
