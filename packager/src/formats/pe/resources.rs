//! The icon and the version fields that Windows shows for a program.

use std::path::{Path, PathBuf};

use editpe::constants::{self, CODE_PAGE_ID_EN_US, LANGUAGE_ID_EN_US};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{ResourceDirectory, VersionInfo, VersionStringTable};

use crate::{Error, Result, read_file};

#[derive(Clone, Debug)]
pub struct WindowsDetails {
    /// An `.ico` or `.png` file.
    pub icon: Option<PathBuf>,
    pub version: Option<String>,
    pub description: Option<String>,
    pub company: Option<String>,
    pub copyright: Option<String>,
    /// Whether starting the program from the desktop opens a console.
    pub console: bool,
}

impl Default for WindowsDetails {
    fn default() -> WindowsDetails {
        WindowsDetails {
            icon: None,
            version: None,
            description: None,
            company: None,
            copyright: None,
            console: true,
        }
    }
}

pub fn resources(name: &str, details: &WindowsDetails) -> Result<ResourceDirectory> {
    let mut resources = ResourceDirectory::default();
    if let Some(path) = &details.icon {
        add_icon(&mut resources, path)?;
    }
    resources
        .set_version_info(&version_info(name, details))
        .map_err(|cause| Error(format!("the Windows version fields in wo.toml are too long: {cause}")))?;
    Ok(resources)
}

fn add_icon(resources: &mut ResourceDirectory, path: &Path) -> Result<()> {
    let file = read_file(path)?;
    resources
        .set_main_icon(icon_around_png(&file).unwrap_or(file))
        .map_err(|_| Error(format!("the icon {} is not a whole .ico or .png file", path.display())))
}

/// An icon file may hold a PNG just as it is.
fn icon_around_png(png: &[u8]) -> Option<Vec<u8>> {
    const HEADER_SIZE: u32 = 22;
    let sides = png.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR")?.get(..8)?;
    // One image; a side of 256 or more is written as 0.
    let mut icon = vec![0, 0, 1, 0, 1, 0];
    icon.extend(sides.as_chunks().0.iter().map(|&side| u8::try_from(u32::from_be_bytes(side)).unwrap_or(0)));
    // No palette, one plane, 32 bits a pixel.
    icon.extend([0, 0, 1, 0, 32, 0]);
    icon.extend(u32::try_from(png.len()).ok()?.to_le_bytes());
    icon.extend(HEADER_SIZE.to_le_bytes());
    icon.extend(png);
    Some(icon)
}

fn version_info(name: &str, details: &WindowsDetails) -> VersionInfo {
    let file_name = format!("{name}.exe");
    let fields = [
        (constants::VS_COMPANY_NAME, details.company.as_deref()),
        (constants::VS_FILE_DESCRIPTION, details.description.as_deref().or(Some(name))),
        (constants::VS_FILE_VERSION, details.version.as_deref()),
        (constants::VS_LEGAL_COPYRIGHT, details.copyright.as_deref()),
        (constants::VS_ORIGINAL_FILENAME, Some(&file_name)),
        (constants::VS_PRODUCT_NAME, Some(name)),
        (constants::VS_PRODUCT_VERSION, details.version.as_deref()),
    ];
    let strings = VersionStringTable {
        key: format!("{LANGUAGE_ID_EN_US:04X}{CODE_PAGE_ID_EN_US:04X}"),
        strings: fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))).collect(),
    };
    let version = numeric_version(details.version.as_deref().unwrap_or(""));
    VersionInfo {
        info: FixedFileInfo { file_version: version, product_version: version, ..FixedFileInfo::default() },
        strings: vec![strings],
        vars: vec![VersionU16 { major: LANGUAGE_ID_EN_US, minor: CODE_PAGE_ID_EN_US }],
    }
}

/// Four 16-bit numbers, from what precedes any `-beta` or `+build`.
fn numeric_version(version: &str) -> VersionU32 {
    let numbers = version.trim_start_matches('v').split(['-', '+']).next().unwrap_or("");
    let mut numbers = numbers.split('.').map(|number| u32::from(number.parse::<u16>().unwrap_or(0)));
    let mut pair = || numbers.next().unwrap_or(0) << 16 | numbers.next().unwrap_or(0);
    VersionU32 { major: pair(), minor: pair() }
}

#[test]
fn a_version_becomes_four_numbers() {
    assert_eq!(numeric_version("1.2.3-beta.4"), VersionU32 { major: 0x1_0002, minor: 0x3_0000 });
    assert_eq!(numeric_version("nightly"), VersionU32 { major: 0, minor: 0 });
}
