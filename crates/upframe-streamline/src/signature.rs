//! The check that NVIDIA specifies for a Streamline module: Windows trusts its first signature, and its one nested
//! signature is made with Streamline's key.

#![expect(unsafe_code, reason = "the FFI layer")]

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr::null_mut;

use upframe::{Error, Result};
use windows::Win32::Foundation::{HANDLE, HWND};
use windows::Win32::Security::Cryptography as crypt;
use windows::Win32::Security::WinTrust as trust;
use windows::core::{Owned, PCWSTR, s};

use crate::abi::SIGNING_KEY_SHA256;
use crate::library::wide;

const FILE_SHARE_READ: u32 = 1;

/// Returns the file, which nobody can write, rename or delete while it is open.
pub fn verify(path: &Path) -> Result<File> {
    let refuse = |why: String| Error::Device(format!("{} was not loaded: {why}", path.display()));
    let file = File::options().read(true).share_mode(FILE_SHARE_READ).open(path);
    let file = file.map_err(|error| refuse(error.to_string()))?;
    let name = wide(path);
    let mut subject = trust::WINTRUST_FILE_INFO {
        cbStruct: size_of::<trust::WINTRUST_FILE_INFO>() as u32,
        pcwszFilePath: PCWSTR(name.as_ptr()),
        hFile: HANDLE(file.as_raw_handle()),
        pgKnownSubject: null_mut(),
    };
    let mut data = trust::WINTRUST_DATA {
        cbStruct: size_of::<trust::WINTRUST_DATA>() as u32,
        dwUIChoice: trust::WTD_UI_NONE,
        fdwRevocationChecks: trust::WTD_REVOKE_NONE,
        dwUnionChoice: trust::WTD_CHOICE_FILE,
        Anonymous: trust::WINTRUST_DATA_0 { pFile: &raw mut subject },
        dwStateAction: trust::WTD_STATEACTION_VERIFY,
        ..Default::default()
    };
    let mut action = trust::WINTRUST_ACTION_GENERIC_VERIFY_V2;
    // SAFETY: all that `data` points to outlives both calls, and its state is read only before it is closed.
    let verdict = unsafe {
        let verdict = match trust::WinVerifyTrust(HWND::default(), &mut action, (&raw mut data).cast()) {
            0 => check_nested(data.hWVTStateData),
            status => Err(format!("Windows does not trust its signature ({status:#010x})")),
        };
        data.dwStateAction = trust::WTD_STATEACTION_CLOSE;
        trust::WinVerifyTrust(HWND::default(), &mut action, (&raw mut data).cast());
        verdict
    };
    verdict.map(|()| file).map_err(refuse)
}

/// # Safety
/// `state` is the open state of a successful `WinVerifyTrust`.
unsafe fn check_nested(state: HANDLE) -> Result<(), String> {
    // SAFETY: these structs belong to the state, and each pointer is checked before it is followed.
    let nested = unsafe {
        let provider = trust::WTHelperProvDataFromStateData(state).as_mut();
        provider
            .and_then(|provider| trust::WTHelperGetProvSignerFromChain(provider, 0, false, 0).as_ref())
            .and_then(|signer| signer.psSigner.as_ref())
            .map(|signer| signer.UnauthAttrs)
            .filter(|attributes| attributes.cAttr > 0)
            .map(|attributes| std::slice::from_raw_parts(attributes.rgAttr, attributes.cAttr as usize))
            .and_then(|all| crypt::CertFindAttribute(s!("1.3.6.1.4.1.311.2.4.1"), all).as_ref())
            .filter(|attribute| attribute.cValue == 1)
            .and_then(|attribute| attribute.rgValue.as_ref())
            .filter(|blob| blob.cbData > 0)
            .map(|blob| std::slice::from_raw_parts(blob.pbData, blob.cbData as usize))
    };
    let digest = signers_key(nested.ok_or("it lacks Streamline's one nested signature")?);
    let digest = digest.map_err(|error| format!("its nested signature is not valid ({error})"))?;
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    if digest == SIGNING_KEY_SHA256 {
        Ok(())
    } else {
        Err(format!("its nested signature's key, {digest}, is not NVIDIA's"))
    }
}

/// The SHA-256 of the public key that signed a PKCS #7 message.
fn signers_key(message: &[u8]) -> windows::core::Result<[u8; 32]> {
    let encoding = crypt::X509_ASN_ENCODING | crypt::PKCS_7_ASN_ENCODING;
    // SAFETY: each handle is checked before use, and released once whether or not the steps between succeed.
    unsafe {
        let decoder = crypt::CryptMsgOpenToDecode(encoding.0, 0, 0, None, None, None);
        if decoder.is_null() {
            return Err(windows::core::Error::from_thread());
        }
        let (mut certificate, mut key) = (null_mut(), Owned::default());
        let imported = crypt::CryptMsgUpdate(decoder, Some(message), true)
            .and_then(|()| crypt::CryptMsgGetAndVerifySigner(decoder, None, 0, Some(&raw mut certificate), None))
            .and_then(|()| {
                let public = &(*(*certificate).pCertInfo).SubjectPublicKeyInfo;
                crypt::CryptImportPublicKeyInfoEx2(
                    crypt::X509_ASN_ENCODING,
                    public,
                    Default::default(),
                    None,
                    &mut *key,
                )
            });
        let _ = crypt::CertFreeCertificateContext(Some(certificate));
        let _ = crypt::CryptMsgClose(Some(decoder));
        imported?;

        let (mut blob, mut length, mut digest) = ([0; 4096], 0, [0; 32]);
        crypt::BCryptExportKey(*key, None, crypt::BCRYPT_RSAPUBLIC_BLOB, Some(&mut blob), &mut length, 0).ok()?;
        crypt::BCryptHash(crypt::BCRYPT_SHA256_ALG_HANDLE, None, &blob[..length as usize], &mut digest).ok()?;
        Ok(digest)
    }
}
