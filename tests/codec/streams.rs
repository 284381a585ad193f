use absp::{Map, ReadError};
use std::fs;
use std::io::{self, Cursor, Write};

use crate::tiny_map;

#[test]
fn a_map_may_start_in_the_middle_of_a_stream() {
    let mut stream = Cursor::new(b"PACK!".to_vec());
    stream.set_position(5);
    tiny_map().write_to(&mut stream).unwrap();
    stream.set_position(5);
    assert_eq!(Map::from_reader(stream).unwrap(), tiny_map());
}

#[test]
fn errors_of_the_system_come_through() {
    assert_eq!(
        tiny_map().write_to(&mut [0; 100][..]).unwrap_err().kind(),
        io::ErrorKind::WriteZero
    );
    let mut late = io::BufWriter::new(Cursor::new([0; 100]));
    assert!(tiny_map().write_to(&mut late).is_err() && late.flush().is_err());
    let error = Map::open("no such file").unwrap_err();
    assert!(
        matches!(&error, ReadError::Io(cause) if cause.kind() == io::ErrorKind::NotFound && cause.to_string() == error.to_string())
    );
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.absp");
    Map::default().save(&path).unwrap();
    tiny_map().save(&path).unwrap();
    assert_eq!(Map::open(&path).unwrap(), tiny_map());
    assert!(
        tiny_map().save(folder.path()).is_err() && tiny_map().save(path.join("below")).is_err()
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    tiny_map().save(&link).unwrap();
    assert!(link.is_symlink() && Map::open(&target).unwrap() == tiny_map());
    assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o640);
}
