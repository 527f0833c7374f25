//! Prints what the validator refuses in each function of some AMDGCN listings, for `scripts/check/validator.py`.

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path)?;
        let definitions = warpwave_amdgcn::DefinedNames::of(&text);
        for function in &warpwave_formats::amdgcn::parse(&text).functions {
            if let Some(refusal) = warpwave_amdgcn::validate(&definitions, function, function) {
                println!("{path}:{}: {}", refusal.line(&text), refusal.message);
            }
        }
    }
    Ok(())
}
