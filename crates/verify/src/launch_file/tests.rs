use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use warpwave_machine::Region;

use super::*;

fn with_arguments(arguments: Value) -> Result<LaunchFile, LaunchError> {
    json!({"grid": [1], "block": 32, "arguments": arguments}).to_string().parse()
}

fn refusal(arguments: Value, formals: Option<&[Formal]>) -> String {
    with_arguments(arguments).and_then(|launch| Placed::new(&launch, formals).map(drop)).unwrap_err().0
}

fn through_json(number: Number) -> Number {
    let text = serde_json::to_string(&number.literal()).unwrap();
    Number::from_literal(number.kind, serde_json::from_str(&text).unwrap()).unwrap()
}

#[test]
fn every_half_keeps_its_bits() {
    for kind in [NumberType::Float16, NumberType::Bfloat16] {
        for number in (0..=0xffff).map(|bits| Number { kind, bits }) {
            assert_eq!(through_json(number), number);
        }
    }
}

#[test]
fn numbers_are_spelled_plainly() {
    let spelled = |kind, bits| serde_json::to_string(&Number { kind, bits }.literal()).unwrap();
    let floats = [0.1, -0.0, f32::NAN, f32::NEG_INFINITY, f32::from_bits(0x7fc0_0001)];
    let floats = floats.map(|value| spelled(NumberType::Float32, value.to_bits().into()));
    assert_eq!(floats, ["0.1", "-0.0", "\"nan\"", "\"-inf\"", "\"0x7fc00001\""]);
    assert_eq!(spelled(NumberType::Uint64, u64::MAX), "18446744073709551615");
    assert_eq!(spelled(NumberType::Int64, 1 << 63), "-9223372036854775808");
    assert_eq!(spelled(NumberType::Bool, 1), "true");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_number_keeps_its_bits(bytes: [u8; 8]) {
        for number in NumberType::ALL.map(|kind| Number::read(kind, &bytes)) {
            prop_assert_eq!(through_json(number), number);
        }
    }

    #[test]
    fn a_sparse_buffer_holds_what_a_dense_one_does(
        writes in prop::collection::vec((-48i64..80, prop::collection::vec(any::<u8>(), 0..24)), 0..8),
    ) {
        let mut buffer = Buffer::zeros(NumberType::Uint32, -8..16);
        let mut dense = [0; 96];
        for (offset, bytes) in writes {
            buffer.write(offset, &bytes);
            buffer::copy(offset, &bytes, -32, &mut dense);
        }
        let mut read = [1; 96];
        buffer.read(-32, &mut read);
        prop_assert_eq!(read, dense);
        buffer.name = Some("b".into());
        prop_assert_eq!(serde_json::from_value::<Buffer>(json!(buffer)).unwrap(), buffer);
    }
}

#[test]
fn every_kind_of_entry_is_written_as_it_was_read() {
    let written = json!({
        "kernel": "k", "grid": [70000, 2, 1], "block": [8, 8, 1], "shared_bytes": 16, "blocks": [[69999, 1, 0]],
        "arguments": [
            {"name": "x", "type": "float32", "first": -2, "count": 4000000000u64,
             "ranges": [{"start": -2, "values": [1.5]}, {"start": 3000000000u64, "values": ["nan", "inf"]}]},
            {"type": "pointer", "to": "x", "plus_bytes": 4},
            {"type": "pointer"},
            {"value": 2.5},
            {"fields": [{"type": "int8", "value": -1}, {"offset": 8, "type": "float16", "values": [0.5]}]},
            {"type": "uint64", "count": 2, "pointers": [{"at_byte": 8, "to": "row", "plus_bytes": 0}]}],
        "buffers": [{"name": "row", "type": "bool", "values": [true]}],
        "variables": [{"name": "table", "bank3_offset": 16, "type": "float64", "values": [0.1]}]});
    let launch: LaunchFile = written.to_string().parse().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&launch.to_string()).unwrap(), written);
}

#[test]
fn what_python_writes_for_nan_is_read() {
    let text = r#"{"kernel": "\"NaN\\", "grid": 1, "block": 1, "arguments": [{"type": "float32", "values": [NaN, -Infinity]}]}"#;
    let launch: LaunchFile = text.parse().unwrap();
    assert_eq!(launch.kernel.as_deref(), Some("\"NaN\\"));
    assert_eq!([0, 1].map(|index| launch.all_buffers()[0].get(index).bits), [0x7fc0_0000, 0xff80_0000]);
}

#[test]
fn arguments_lie_where_c_puts_them() {
    let launch = with_arguments(json!([
        {"type": "uint8", "value": 1},
        {"fields": [{"type": "uint32", "value": 2}, {"type": "uint8", "value": 3}]},
        {"type": "uint8", "value": 4},
        {"name": "x", "type": "uint64", "count": 1, "pointers": [{"at_byte": 0, "to": "x", "plus_bytes": 4}]},
        {"type": "pointer", "to": "x"}]));
    let launch = launch.unwrap();
    let placed = Placed::new(&launch, None).unwrap();
    let address = Region(0).address();
    assert_eq!(placed.arguments[..16], [1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0]);
    assert_eq!(placed.arguments[16..], [address.to_le_bytes(); 2].concat());
    let mut stored = [0; 8];
    placed.memory().read(Region(0), 0, &mut stored);
    assert_eq!(stored, (address + 4).to_le_bytes());
}

#[test]
fn a_wrong_launch_is_refused_with_its_cause() {
    let float = [Formal { takes: Takes::Number(NumberType::Float32), ..Formal::default() }];
    let floats = [Formal { takes: Takes::Pointer(Some(NumberType::Float32)), ..Formal::default() }];
    for (arguments, formals, cause) in [
        (json!([{"type": "int8", "value": 128}]), None, "int8 cannot hold 128"),
        (json!([{"type": "uint32", "values": [-1]}]), None, "uint32 cannot hold -1"),
        (json!([{"type": "int32", "value": 0.5}]), None, "int32 cannot hold 0.5"),
        (json!([{"type": "float16", "value": 70000}]), None, "float16 cannot hold 70000"),
        (json!([{"type": "float", "value": 1}]), None, "\"float\" is no type"),
        (json!([{"type": "int32"}]), None, "give a `value`"),
        (json!([{"type": "int32", "value": 1, "count": 2}]), None, "`count` does not go"),
        (json!([{"type": "int32", "values": [1, 2], "count": 1}]), None, "do not fit"),
        (json!([{"type": "int32", "count": u64::MAX}]), None, "at most 256 GiB"),
        (json!([{"type": "pointer", "to": "y"}]), None, "no buffer has that `name`"),
        (json!([{"type": "int32", "value": 1, "offset": 4000000000u32}]), None, "at most 32764 bytes"),
        (json!([{"value": 1}]), None, "does not say what type"),
        (json!([]), Some(&float[..]), "takes 1 arguments, and the launch gives 0"),
        (json!([{"type": "int32", "value": 1}]), Some(&float[..]), "takes float32 here, not int32"),
        (json!([{"type": "float32", "count": 1}]), Some(&float[..]), "takes one float32 here"),
        (json!([{"type": "float64", "count": 1}]), Some(&floats[..]), "a buffer of float32 here, not of float64"),
    ] {
        let refusal = refusal(arguments, formals);
        assert!(refusal.contains(cause), "{refusal}");
    }
}
