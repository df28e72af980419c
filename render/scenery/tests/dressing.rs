//! Dresses the built-in sets and props, and some that a user might bring.

use std::path::Path;

use glam::{Affine3A, Vec3};
use scenery::{Detail, Model, Scenery};
use vocabulary::set::SetLayout;
use vocabulary::setting::PropKind;
use vocabulary::stage::Prop;
use vocabulary::{Bundle, Placement, Setting, Time};

/// What software rendering can afford beside three people.
const MOST_TRIANGLES: usize = 15_000;

fn built_in() -> Bundle {
    let mut bundle = Bundle::default();
    for folder in ["sets", "shapes"] {
        for entry in
            std::fs::read_dir(format!("{}/../../content/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap()
        {
            let path = entry.unwrap().path();
            bundle.insert(
                &format!("{folder}/{}", path.file_name().unwrap().display()),
                &std::fs::read_to_string(&path).unwrap(),
            );
        }
    }
    bundle
}

/// A scenery with one prop, `thing`, and what was said about it.
fn dress_prop(kind: &str, look: &str, folder: Option<&Path>) -> (Scenery, Vec<String>) {
    let mut bundle = built_in();
    bundle.insert("scenario.toml", &format!("[props.thing]\nkind = \"{kind}\"\n[props.thing.look]\n{look}"));
    let props = vec![PropKind { id: "thing".into(), kind: kind.into(), called: Vec::new() }];
    let setting = Setting { scenario_path: "scenario.toml".into(), props, ..Setting::default() };
    let mut diagnostics = Vec::new();
    let scenery = Scenery::dress(&bundle, &setting, folder, Detail::Low, &mut diagnostics);
    (scenery, diagnostics.iter().map(|diagnostic| diagnostic.one_line(&bundle)).collect())
}

fn triangles(model: &Model, place: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
    model.meshes.iter().flat_map(move |mesh| {
        let corner = move |i: u32| place.transform_point3(mesh.vertices[i as usize].position);
        mesh.indices.as_chunks::<3>().0.iter().map(move |triangle| triangle.map(corner))
    })
}

fn drawn(scenery: &Scenery, amount: f32, broken: Option<Time>, time_s: f64) -> Vec<[Vec3; 3]> {
    let prop = Prop { id: "thing".into(), placement: Placement::default(), held_by: None, amount, broken };
    let instances = scenery.prop(&prop, None, time_s);
    instances.iter().flat_map(|each| triangles(&scenery.models[each.model], each.scene_from_model)).collect()
}

fn corners(triangles: &[[Vec3; 3]]) -> (Vec3, Vec3) {
    let points = || triangles.iter().flatten().copied();
    (points().reduce(Vec3::min).unwrap(), points().reduce(Vec3::max).unwrap())
}

/// The height of the highest surface above a spot that is no higher than the spot's own y.
fn surface_under(model: &Model, spot: Vec3) -> f32 {
    let heights = triangles(model, Affine3A::IDENTITY).filter_map(|[a, b, c]| {
        let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - spot).cross(to - spot).y);
        let whole: f32 = shares.iter().sum();
        (whole > 1e-6 && shares.iter().all(|share| *share >= -1e-6))
            .then(|| Vec3::from(shares).dot(Vec3::new(a.y, b.y, c.y)) / whole)
    });
    heights.filter(|y| *y <= spot.y).fold(f32::MIN, f32::max)
}

#[test]
fn the_built_in_sets_are_clean_and_light_and_agree_with_their_layouts() {
    let bundle = built_in();
    assert_eq!(scenery::check(&bundle), []);
    for file in bundle.under("sets", "toml") {
        let setting = Setting { set_path: file.path.to_string(), ..Setting::default() };
        let set = Scenery::dress(&bundle, &setting, None, Detail::Low, &mut Vec::new()).set;
        println!("{}: {} triangles", file.path, set.triangles());
        assert!(set.triangles() <= MOST_TRIANGLES, "{}: {}", file.path, set.triangles());
        assert!(
            set.meshes
                .iter()
                .flat_map(|mesh| &mesh.vertices)
                .all(|v| v.position.is_finite() && v.normal.is_normalized())
        );
        let layout: SetLayout = file.toml().unwrap();
        for (name, place) in &layout.places {
            let floor_m = surface_under(&set, place.placement().point(Vec3::Y * 1.9));
            assert!(floor_m.abs() < 0.02, "{}: something is at {name}, {floor_m} m up", file.path);
        }
        // Props lie at a fixture's height, so that is where its top must be.
        for fixture in
            layout.fixtures.iter().filter(|f| ["table", "stall", "counter"].contains(&f.kind.as_str()))
        {
            let top_m =
                surface_under(&set, fixture.placement().point(Vec3::new(0.0, fixture.size_m.y + 0.01, 0.1)));
            assert!(
                (top_m - fixture.size_m.y).abs() < 0.003,
                "{}: {} is {top_m} m high",
                file.path,
                fixture.kind
            );
        }
    }
}

#[test]
fn the_floor_is_darker_under_a_table_than_in_the_open() {
    let mut bundle = built_in();
    bundle.insert(
        "sets/a.toml",
        "floor_m = [8, 8]\nfixtures = [{ kind = \"table\", at = [0, 0], size_m = [1.6, 0.5, 1.2] }]",
    );
    let setting = Setting { set_path: "sets/a.toml".into(), ..Setting::default() };
    let set = Scenery::dress(&bundle, &setting, None, Detail::Low, &mut Vec::new()).set;
    let ground = &set.meshes.last().unwrap().vertices;
    let openness =
        |x: f32| ground.iter().find(|vertex| vertex.position.distance(Vec3::X * x) < 0.2).unwrap().openness;
    assert!(openness(0.0) < 0.8 && openness(4.0) > 0.99, "{} and {}", openness(0.0), openness(4.0));
}

#[test]
fn food_shrinks_with_each_bite_and_then_is_gone() {
    for kind in ["apple", "bread", "fruit_bowl"] {
        let (scenery, _) = dress_prop(kind, "", None);
        let volume = |amount| {
            drawn(&scenery, amount, None, 0.0).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum::<f32>()
        };
        assert!(
            volume(1.0) > volume(0.66) && volume(0.66) >= volume(0.33) && volume(0.33) > volume(0.1),
            "{kind}"
        );
        assert!(drawn(&scenery, 0.0, None, 0.0).is_empty());
    }
}

#[test]
fn a_broken_thing_starts_whole_and_ends_scattered_on_the_floor() {
    let (scenery, _) = dress_prop("jug", "", None);
    let whole = corners(&drawn(&scenery, 1.0, None, 0.0));
    let [start, end] = [2.0, 5.0].map(|time_s| corners(&drawn(&scenery, 1.0, Some(Time(60)), time_s)));
    assert!(start.0.abs_diff_eq(whole.0, 1e-4) && start.1.abs_diff_eq(whole.1, 1e-4));
    assert!(end.0.y.abs() < 1e-4 && end.1.y < whole.1.y / 2.0, "{end:?}");
    assert!(end.1.x - end.0.x > 2.0 * (whole.1.x - whole.0.x));
}

/// A triangle in centimetres, far from its origin, with no normals and no material.
fn write_gltf(folder: &Path, name: &str, mode: u32) {
    let points = [100.0f32, 50.0, 0.0, 140.0, 50.0, 0.0, 100.0, 70.0, 0.0];
    std::fs::write(folder.join("a.bin"), points.map(f32::to_le_bytes).as_flattened()).unwrap();
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "mode": {mode}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                        "min": [100, 50, 0], "max": [140, 70, 0]}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"uri": "a.bin", "byteLength": 36}}]}}"#
    );
    std::fs::write(folder.join(name), json).unwrap();
}

#[test]
fn a_users_model_stands_in_at_the_size_asked_for_and_what_it_lacks_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write_gltf(folder.path(), "sign.gltf", 4);
    let (scenery, said) = dress_prop("sign", "model = \"sign.gltf\"\nsize_m = 0.4", Some(folder.path()));
    let (low, high) = corners(&drawn(&scenery, 1.0, None, 0.0));
    assert!(
        low.abs_diff_eq(Vec3::new(-0.2, 0.0, 0.0), 1e-4) && high.abs_diff_eq(Vec3::new(0.2, 0.2, 0.0), 1e-4)
    );
    assert!(
        said.len() == 2
            && said[0].contains("`sign.gltf` lacks a material")
            && said[1].contains("lacks normals"),
        "{said:?}"
    );
    assert!(
        dress_prop("sign", "model = \"sign.gltf\"", Some(folder.path())).1[2].contains("would be 40 m long")
    );
}

#[test]
fn a_model_that_cannot_be_used_is_named_and_its_kind_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    write_gltf(folder.path(), "dots.gltf", 0);
    let dots = std::fs::read_to_string(folder.path().join("dots.gltf")).unwrap();
    std::fs::write(folder.path().join("odd.gltf"), dots.replace("\"mode\": 0", "\"indices\": 0")).unwrap();
    std::fs::write(folder.path().join("empty.glb"), "").unwrap();
    std::fs::write(folder.path().join("cut.glb"), b"glTF\x02\0\0\0\xff\0\0\0\x20\0").unwrap();
    std::fs::write(folder.path().join("short.glb"), b"glTF\x02\0\0\0\x04\0\0\0\x20\0\0\0JSON").unwrap();
    let image_beyond_its_buffer = r#"{"asset": {"version": "2.0"},
        "buffers": [{"byteLength": 3, "uri": "data:application/octet-stream;base64,AAAA"}],
        "bufferViews": [{"buffer": 0, "byteLength": 400}],
        "images": [{"bufferView": 0, "mimeType": "image/png"}]}"#;
    std::fs::write(folder.path().join("beyond.gltf"), image_beyond_its_buffer).unwrap();
    let cup = drawn(&dress_prop("cup", "", None).0, 1.0, None, 0.0);
    for (name, cause) in [
        ("beyond.gltf", "can't be read as glTF"),
        ("absent.glb", "there is no file"),
        ("empty.glb", "can't be read as glTF"),
        ("cut.glb", "can't be read as glTF"),
        ("short.glb", "can't be read as glTF"),
        ("dots.gltf", "lacks a mesh of triangles"),
        ("odd.gltf", "lacks a mesh of triangles"),
    ] {
        let (scenery, said) = dress_prop("cup", &format!("model = \"{name}\""), Some(folder.path()));
        assert!(
            said.len() == 1
                && said[0].starts_with("scenario.toml:4:")
                && said[0].contains(name)
                && said[0].contains(cause),
            "{said:?}"
        );
        assert_eq!(drawn(&scenery, 1.0, None, 0.0), cup);
    }
}

#[test]
fn an_unknown_kind_is_a_plain_box_with_a_suggestion() {
    let (scenery, said) = dress_prop("aple", "", None);
    assert_eq!(said, ["scenario.toml:2: there is no shape called `aple` (did you mean `apple`?)"]);
    assert_eq!(drawn(&scenery, 1.0, None, 0.0).len(), 12);
}

#[test]
fn a_mistaken_part_is_explained() {
    for (part, words) in [
        ("{ box = [1, 1, 1], ball = [1, 1, 1] }", "exactly one thing"),
        ("{ box = [1, 0, 1] }", "more than 0"),
        ("{ box = [1, inf, 1] }", "metres or degrees"),
        ("{ rod = [[0, 0, 0], [0, 1, 0]] }", "add `width`"),
        ("{ rod = [[0, 0, 0]], width = 0.1 }", "at least 2 points"),
        ("{ lathe = [] }", "from 2 to 200 points"),
        ("{ box = [1, 1, 1], colour = \"red\" }", "`red` is not a colour"),
        ("{ box = [1, 1, 1], material = \"oak\" }", "`wood`"),
        ("{ shape = \"a\" }", "part of itself"),
    ] {
        let bundle = Bundle::from_iter([("shapes/a.toml", format!("parts = [\n{part},\n]"))]);
        let said: Vec<String> = scenery::check(&bundle).iter().map(|each| each.one_line(&bundle)).collect();
        assert!(
            said.len() == 1 && said[0].starts_with("shapes/a.toml:2:") && said[0].contains(words),
            "{said:?}"
        );
    }
}

#[test]
fn repeats_that_make_no_pieces_are_bounded_too() {
    let many = |inner: &str| format!("parts = [{{ shape = \"{inner}\", count = 255 }}]");
    let bundle = Bundle::from_iter([
        ("shapes/a.toml", many("b")),
        ("shapes/b.toml", many("c")),
        ("shapes/c.toml", many("d")),
        ("shapes/d.toml", "parts = []".to_owned()),
    ]);
    let said = scenery::check(&bundle);
    assert!(said.iter().any(|each| each.message.contains("repeats parts more than")), "{said:?}");
}
