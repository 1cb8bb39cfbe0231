/// The IOC's codes, past and present, with the few that chess adds: FIDE federations that are not
/// Olympic countries (`ENG`, `FAI`) and places that are not countries at all (`NET`, `INT`, `SEA`).
const CODES: &str = "\
    AFG AHO AIR ALB ALG AND ANG ANT ARG ARM ARU ASA AUS AUT AZE BAH BAN BAR BDI BEL BEN BER BHU BIH BIZ BLR BOL \
    BOT BRA BRD BRN BRU BUL BUR CAF CAM CAN CAY CGO CHA CHI CHN CIV CMR COD COK COL COM CPV CRC CRO CSR CUB CYP \
    CZE DDR DEN DJI DMA DOM ECU EGY ENG ERI ESA ESP EST ETH FAI FID FIJ FIN FRA FRG FSM GAB GAM GBR GBS GCI GDR \
    GEO GEQ GER GHA GIB GRE GRN GUA GUI GUM GUY HAI HKG HON HUN INA IND INT IOM IRE IRI IRL IRN IRQ ISL ISR ISV \
    ITA IVB JAM JCI JOR JPN KAZ KEN KGZ KIR KOR KOS KSA KUW LAO LAT LBA LBN LBR LCA LES LIB LIE LTU LUX MAC MAD \
    MAR MAS MAW MDA MDV MEX MGL MHL MKD MLI MLT MNC MNE MON MOZ MRI MTN MYA NAM NCA NED NEP NET NGR NIG NOR NRU \
    NZL OMA OSP PAK PAN PAR PER PHI PLE PLW PNG POL POR PRK PUR QAT RHO ROM ROU RSA RUS RWA SAM SCG SCO SEA SEN \
    SEY SGP SIN SKN SLE SLO SMR SOL SOM SRB SRI SSD STP SUD SUI SUR SVK SWE SWZ SYR TAN TCH TGA THA TJK TKM TLS \
    TOG TPE TTO TUN TUR TUV UAE UGA UKR UNK URS URU USA UZB VAN VEN VIE VIN WLS YEM YUG ZAI ZAM ZIM";

/// Whether `code` may end a Site tag.
pub(crate) fn is_ioc_code(code: &str) -> bool {
    let ((codes, last), &[first, second, third]) = (CODES.as_bytes().as_chunks::<4>(), code.as_bytes()) else {
        return false;
    };
    let wanted = u32::from_be_bytes([first, second, third, b' ']);
    last == code.as_bytes() || codes.binary_search_by_key(&wanted, |&known| u32::from_be_bytes(known)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_found() {
        assert!(CODES.split(' ').all(is_ioc_code));
        assert!(!["AAA", "ned", "NE", "NED ", "ZZZ"].into_iter().any(is_ioc_code));
    }
}
