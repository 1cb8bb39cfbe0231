/// What a Variant tag says of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Standard,
    Chess960,
    /// Rules that we do not play.
    Other,
}

impl Variant {
    pub(crate) fn from_tag(value: Option<&str>) -> Variant {
        let Some(value) = value else { return Variant::Standard };
        let name: String = value.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect();
        match name.as_str() {
            "" | "standard" | "standardchess" | "normal" | "chess" | "classical" | "fromposition" | "odds"
            | "oddschess" | "blitz" | "lightning" | "untimed" => Variant::Standard,
            "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "fischer" | "frc"
            | "dfrc" | "wildfr" | "freestyle" | "freestylechess" | "chess9lx" => Variant::Chess960,
            _ => Variant::Other,
        }
    }
}
