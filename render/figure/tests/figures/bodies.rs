use std::sync::{Arc, LazyLock};

use figure::{Anatomy, Figure, Finish, Mesh, Place};
use glam::Vec3;
use motion::SHAPES;
use vocabulary::setting::EYE_HEIGHT;

use crate::{HEIGHT_M, look};

static ANATOMY: LazyLock<Arc<Anatomy>> = LazyLock::new(|| Anatomy::fetch().unwrap());

fn build(table: &str) -> Figure {
    Figure::build(&ANATOMY, &look(table)).unwrap()
}

fn triangles(mesh: &Mesh, places: &[Place], finish: Finish) -> Vec<[Vec3; 3]> {
    let parts = mesh.levels[0].parts.iter().filter(|part| part.finish == finish);
    let corners = parts.flat_map(|part| mesh.corners_of(part));
    corners.map(|corners| [0, 1, 2].map(|i| places[corners[i] as usize].position)).collect()
}

/// How far forward the triangles reach at a place, as seen from the front.
fn front(triangles: &[[Vec3; 3]], at: Vec3) -> f32 {
    let depth = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - at).truncate());
        let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let shares = shares / shares.element_sum();
        (shares.min_element() >= 0.0).then(|| shares.dot(Vec3::from(corners.map(|corner| corner.z))))
    };
    triangles.iter().filter_map(depth).fold(f32::MIN, f32::max)
}

#[test]
fn everyone_stands_at_their_height_with_their_eyes_where_the_session_thinks() {
    for table in ["sex = 'female'\nage = 18\nbuild = 'slight'", "sex = 'male'\nage = 100\nbuild = 'heavy'"] {
        let figure = build(&format!("{table}\nhair = 'bald'"));
        let heights = figure.mesh.places.iter().map(|place| place.position.y);
        assert!(heights.clone().fold(f32::MAX, f32::min).abs() < 0.002, "{table}");
        assert!((heights.fold(f32::MIN, f32::max) - HEIGHT_M).abs() < 0.002, "{table}");
        assert!((figure.eyes[0].y - HEIGHT_M * EYE_HEIGHT).abs() < 0.035, "{table}: {}", figure.eyes[0].y);
    }
}

#[test]
fn every_kind_of_eye_is_open_at_rest_and_shut_in_a_blink() {
    for (ancestry, sex, age) in
        [("asian", "female", 80), ("asian", "male", 20), ("african", "female", 20), ("european", "male", 85)]
    {
        let Figure { mesh, eyes, .. } =
            build(&format!("ancestry = {{ {ancestry} = 1 }}\nsex = '{sex}'\nage = {age}"));
        let open_mm = |blink: f32| {
            let mut places = Vec::new();
            mesh.morph(
                &SHAPES.map(|name| if name.starts_with("eyeBlink") { blink } else { 0.0 }),
                &mut places,
            );
            places.extend(&mesh.places[mesh.morphable..]);
            let [skin, ball] = [Finish::Skin, Finish::Eye].map(|finish| triangles(&mesh, &places, finish));
            let column = (-12..12).map(|mm| eyes[0] + Vec3::new(0.001, mm as f32 / 1000.0, 0.0));
            column.filter(|at| front(&ball, *at) > front(&skin, *at)).count()
        };
        assert!(
            open_mm(0.0) >= 8 && open_mm(1.0) <= 1,
            "{ancestry} {sex}: {} and {}",
            open_mm(0.0),
            open_mm(1.0)
        );
    }
}

#[test]
fn nobody_is_undressed_whatever_their_look_leaves_out() {
    for clothes in ["'red scarf'", "'waistcoat', 'skirt'", "'tunic'"] {
        let Figure { mesh, .. } = build(&format!("sex = 'female'\nclothes = [{clothes}]"));
        let in_trunk = |corner: &Vec3| corner.x.abs() < 0.2 && (0.38..0.74).contains(&(corner.y / HEIGHT_M));
        assert!(!triangles(&mesh, &mesh.places, Finish::Skin).iter().flatten().any(in_trunk), "{clothes}");
        assert!(triangles(&mesh, &mesh.places, Finish::Cloth).iter().flatten().any(in_trunk), "{clothes}");
    }
}

#[test]
fn every_garment_hair_style_and_beard_makes_a_sound_mesh() {
    const HAIR: [&str; 11] =
        ["bald", "shaved", "short", "tousled", "curly", "afro", "bob", "long", "bun", "ponytail", "braid"];
    const BEARDS: [&str; 6] = ["none", "stubble", "moustache", "goatee", "short", "full"];
    let file: toml::Table = include_str!("../../../../content/looks/garments.toml").parse().unwrap();
    let mut layers = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (name, cut) in file["garments"].as_table().unwrap() {
        layers.entry(cut["layer"].as_str()).or_default().push(name);
    }
    for i in 0..layers.values().map(Vec::len).max().unwrap().max(HAIR.len()) {
        let clothes: Vec<_> = layers.values().filter_map(|names| names.get(i)).collect();
        let table = format!(
            "face = {i}\nglasses = true\nhair = '{}'\nbeard = '{}'\nclothes = {clothes:?}",
            HAIR[i % 11],
            BEARDS[i % 6]
        );
        let Figure { mesh, .. } = build(&table);
        let is_sound = |place: &Place| place.position.length() < HEIGHT_M + 0.2 && place.normal.is_finite();
        assert!(mesh.places.iter().all(is_sound), "{table}");
        assert!(mesh.surfaces.iter().all(|s| s.coords.iter().all(|c| c.is_finite())), "{table}");
        let counts: Vec<usize> = mesh.levels.iter().map(figure::Level::triangles).collect();
        assert!(
            counts.is_sorted_by(|a, b| a > b) && counts[counts.len() - 1] * 8 < counts[0],
            "{table}: {counts:?}"
        );
    }
}

#[test]
fn damaged_body_data_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("mpfb2/3dobjs")).unwrap();
    std::fs::write(folder.path().join("mpfb2/3dobjs/base.obj"), "v 1 2 3\nf 9/9 9/9").unwrap();
    let error = Anatomy::load(folder.path()).err().unwrap().to_string();
    assert!(error.contains("base.obj: it is damaged"), "{error}");
}
