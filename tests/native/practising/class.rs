//! From a roster to a gradebook.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use assert_cmd::Command;
use tacflow::practice::Heading;
use tacflow::practice::class::{Assignment, Plan, roster};

use crate::command::TACFLOW;
use crate::support::*;

fn students(text: &str) -> Result<Vec<String>, String> {
    Ok(roster(text)?.iter().map(|it| format!("{}|{}|{}", it.id, it.name, it.email)).collect())
}

#[test]
fn a_roster_is_read_as_each_system_exports_it() {
    let both = ["007|Zoë One|z@example.edu", "8|Two|"].map(String::from);
    for text in [
        "id,name,email\n007,Zoë One,z@example.edu\n8,Two,",
        "\u{FEFF}Student ID;Full name;E-mail\r\n=\"007\";Zoë  One ;z@example.edu\r\n;;\r\n8;Two;\r\n",
        "Compilers, spring\n\nFirst name\tSurname\tID number\tEmail address\nZoë\tOne\t007\tz@example.edu\n\tTwo\t8\n",
        "Student,ID,SIS User ID,Email\n    Points Possible,,,\nZoë One,1,007,z@example.edu\nTwo,8,,\n\"Student, Test\",3,,",
        "OrgDefinedId,Last Name,First Name,Email,End-of-Line Indicator\r#007,One,Zoë,z@example.edu,#\r#8,Two,,,#",
        "| id | name | email |\n|---|---|---|\n| 007 | Zoë One | z@example.edu |\n| 8 | Two | |",
    ] {
        assert_eq!(students(text), Ok(both.to_vec()), "{text}");
    }
    assert_eq!(
        students("One, A\n\nb@example.edu\n").unwrap(),
        ["One, A|One, A|", "b@example.edu||b@example.edu"]
    );
}

#[test]
fn a_roster_that_is_unclear_is_refused_with_the_cause() {
    for (text, cause) in [
        ("id,name\n1,A\n2,B\n1,C", "lines 2 and 4 both have 1"),
        ("id,name\n1,One, A", "line 2 does not fit the headings"),
        ("1,A,a@example.edu", "no row above it has a heading"),
        ("name\nZo\u{FFFD}", "save it as CSV UTF-8"),
        ("id,name\n", "no students"),
        (&(0..5001).map(|n| format!("s{n}\n")).collect::<String>(), "limit of 5,000"),
    ] {
        assert!(roster(text).unwrap_err().contains(cause), "{cause}: {:?}", roster(text));
    }
}

fn run(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let output =
        Command::new(TACFLOW).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_class_is_set_and_marked_past_files_that_are_missing_doubled_foreign_or_unreadable() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    fs::write(at("roster.csv"), "id,name\ns1,=1+1\ns2,<b>\ns3,C\n../s4,D\ns5,E\ns6,F").unwrap();
    let assign =
        "assign roster.csv --topics dominators,cse --out out --site https://example.edu/t/";
    assert_eq!(run(folder.path(), assign), (Some(0), "6 students, in out\n".into()));
    assert_eq!(run(folder.path(), "check out out/keys").0, Some(0));
    assert!(run(folder.path(), &format!("{assign} --seed 9")).1.contains("holds another class"));

    let of = |id: &str, file: &str| read(&at(&format!("out/students/{id}/{file}")));
    let ids = ["s1", "s2", "s3", "s4", "s5", "s6"];
    let programs = ids.map(|id| of(id, "exercise.tac").split_once('\n').unwrap().1.to_string());
    assert_eq!(BTreeSet::from(programs).len(), 6);
    assert!(of("s1", "link.txt").starts_with("https://example.edu/t/#v1."));
    assert!(
        of("s2", "sheet.html").contains("&lt;b&gt; (s2)")
            && !of("s2", "sheet.html").contains("{B0")
    );
    assert!(read(&at("out/links.csv")).contains("\ns1,'=1+1,"));

    let key = |id: &str| read(&at(&format!("out/keys/{id}.txt")));
    let slipped = |id| key(id).replace("dom(B1) = {B0, B1}", "dom(B1) = {B1}");
    fs::create_dir_all(at("in/late")).unwrap();
    for (name, text) in [
        ("a.txt", key("s1")),
        ("late/a again.txt", key("s1").replace('\n', "\r\n")),
        ("b.txt", slipped("s2")),
        ("c.txt", key("s3")),
        ("c2.txt", slipped("s3")),
        ("d.txt", slipped("s4").replace("student: ../s4\n", "")),
        ("e.txt", key("s6").replace("student: s6", "student: s5")),
        ("stranger.txt", key("s6").replace("student: s6", "student: s7")),
        ("photo.jpg", "\0\0".into()),
        (".hidden", "\0".into()),
    ] {
        fs::write(at("in").join(name), text).unwrap();
    }
    let (status, report) = run(folder.path(), "check out in --feedback told");
    assert_eq!(status, Some(1));
    insta::assert_snapshot!(format!(
        "{report}\n{}",
        run(folder.path(), "check out in --format csv").1
    ));
    assert!(report.contains(&read(&at("told/s2.txt"))));
}

#[test]
fn only_the_parts_that_are_picked_count() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("roster.txt"), "s1").unwrap();
    let assign = |rest: &str| run(folder.path(), &format!("assign roster.txt --out out {rest}"));
    assert!(
        assign("--topics cse --parts sets").1.contains("cse has no question of a kind that counts")
    );
    assert_eq!(assign("--topics liveness,reaching --parts sets").0, Some(0));
    let (status, report) = run(folder.path(), "check out out/keys");
    assert!(status == Some(0) && report.contains("s1: 24/24"), "{report}");
}

#[test]
fn a_name_stands_for_a_student_unless_it_could_be_either_of_two() {
    let plan =
        Plan { recipe: super::recipe("dominators", Default::default(), false), ..Plan::default() };
    let class = Assignment::new(plan, roster("id,name\n1,Same\n2,Same\n3,Other").unwrap()).unwrap();
    let mark = |heading: &str| {
        class.mark(
            "a".into(),
            Ok(format!("{heading}\n[Dominators]\n[Leaves]\ndom(B0) = B0")),
            false,
        )
    };
    let code = Heading::code(&class.students[1].1);
    assert_eq!(mark(&format!("student: same\nexercise: {code}")).student, Some(1));
    assert!(mark("student: Same").script.unwrap_err().contains("several students have that name"));
    let script = mark("student: Other").script.unwrap();
    assert_eq!((script.total()[0], &*script.remarks[0]), (1, "no topic is called [Leaves]"));
}

/// The file of a class counts as stored.
#[test]
fn a_class_of_the_first_format_is_marked() {
    let stored = r#"{ "format": 1, "plan": { "recipe": { "topics": ["dominators"] } },
        "students": [[{ "id": "s1", "name": "", "email": "" }, "x = 1"]] }"#;
    let outcome = Assignment::read(stored).unwrap().mark(
        "a".into(),
        Ok("student: S1\ndom(B0) = {B0}".into()),
        false,
    );
    assert_eq!(outcome.script.unwrap().total(), [1, 1]);
    assert!(
        Assignment::read(&stored.replace(": 1,", ": 2,")).unwrap_err().contains("newer tacflow")
    );
}
