<#
.SYNOPSIS
Downloads this machine's archive, checks it against the SHA-256 below, and installs its programs.
.PARAMETER Dir
Where to put them. The default is under LOCALAPPDATA\Programs on Windows, and ~/.local/bin elsewhere.
.PARAMETER BaseUrl
A mirror, or a directory, with the archives.
.PARAMETER Target
The build to install, such as windows-x64. The default is this machine's.
#>
param([string] $Dir, [string] $BaseUrl, [string] $Target)

# One block: a download of this script that is cut short does nothing, and `iex` leaves no settings behind.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'
  $OnWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'

  # woc describes the release here.

  function Get-ThisMachine {
    # Windows on Arm runs x64 programs.
    if ($OnWindows) { return 'windows-x64' }
    $system = if ($IsMacOS) { 'macos' } else { 'linux' }
    "$system-$([Runtime.InteropServices.RuntimeInformation]::OSArchitecture)".ToLower()
  }

  function Get-DefaultDirectory {
    if ($OnWindows) { return [IO.Path]::Combine($env:LOCALAPPDATA, 'Programs', $Name) }
    [IO.Path]::Combine($HOME, '.local', 'bin')
  }

  function Select-First([string[]] $Choices) {
    $Choices | Where-Object { $_ } | Select-Object -First 1
  }

  function Get-FullPath([string] $Path) {
    if ($Path -match '^~($|[/\\])') { $Path = $HOME + $Path.Substring(1) }
    [IO.Path]::Combine($PWD.ProviderPath, $Path)
  }

  function Save-Archive([string] $Source, [string] $File, [string] $Path) {
    $url = $Source.TrimEnd('/') + '/' + $File
    try {
      if ($Source -notmatch '://') { return [IO.File]::Copy((Get-FullPath $url), $Path) }
      # Windows PowerShell may start with TLS 1.2 off.
      if ($PSVersionTable.PSVersion.Major -lt 6) { [Net.ServicePointManager]::SecurityProtocol = 'Tls12' }
      [Net.WebClient]::new().DownloadFile($url, $Path)
    } catch {
      throw "cannot download ${url}: $($_.Exception.GetBaseException().Message) Nothing was installed."
    }
  }

  function Assert-Checksum([hashtable] $Archive, [string] $Path) {
    $found = (Get-FileHash -LiteralPath $Path -Algorithm SHA256).Hash.ToLower()
    if ($found -ne $Archive.Sha256) {
      throw "the checksum of $($Archive.File) is $found, not $($Archive.Sha256): it is cut short or altered. Nothing was installed."
    }
  }

  function Expand-Release([string] $Path, [string] $Directory) {
    if ($Path.EndsWith('.zip')) {
      Add-Type -AssemblyName System.IO.Compression.FileSystem
      return [IO.Compression.ZipFile]::ExtractToDirectory($Path, $Directory)
    }
    tar -xzf $Path -C $Directory
    if ($LASTEXITCODE -ne 0) { throw "cannot unpack $Path. Nothing was installed." }
  }

  # A running program can be renamed, but on Windows it cannot be replaced or deleted.
  function Install-Program([string] $Staged, [string] $Path) {
    $retired = "$Path.$([Guid]::NewGuid().ToString('N')).old"
    if ([IO.File]::Exists($Path)) { [IO.File]::Move($Path, $retired) }
    [IO.File]::Move($Staged, $Path)
    $pattern = '^' + [Regex]::Escape($Path) + '\.[0-9a-f]{32}\.old$'
    foreach ($file in [IO.Directory]::GetFiles([IO.Path]::GetDirectoryName($Path)) -match $pattern) {
      Remove-Item -LiteralPath $file -Force -ErrorAction SilentlyContinue
    }
    "installed $Path"
  }

  $Target = Select-First $Target, (Get-ThisMachine)
  $archive = $Archives[$Target]
  if (-not $archive) { throw "$Title has no installable build for $Target." }
  $mirror = [Environment]::GetEnvironmentVariable($Variables + '_DOWNLOAD_URL')
  $source = Select-First $BaseUrl, $mirror, $PinnedUrl, $PSScriptRoot
  if (-not $source) { throw "say where $($archive.File) is with -BaseUrl or ${Variables}_DOWNLOAD_URL." }
  $chosen = [Environment]::GetEnvironmentVariable($Variables + '_INSTALL_DIR')
  $Dir = Get-FullPath (Select-First $Dir, $chosen, (Get-DefaultDirectory))
  $suffix = if ($Target.StartsWith('windows')) { '.exe' } else { '' }

  $scratch = [IO.Path]::Combine([IO.Path]::GetTempPath(), [IO.Path]::GetRandomFileName())
  $staging = [IO.Path]::Combine($Dir, '.installing.' + [IO.Path]::GetRandomFileName())
  try {
    $download = [IO.Path]::Combine([IO.Directory]::CreateDirectory($scratch).FullName, $archive.File)
    Save-Archive $source $archive.File $download
    Assert-Checksum $archive $download
    Expand-Release $download $scratch

    $null = [IO.Directory]::CreateDirectory($staging)
    $files = $Programs | ForEach-Object { $_ + $suffix }
    foreach ($file in $files) {
      [IO.File]::Copy([IO.Path]::Combine($scratch, $archive.Folder, $file), [IO.Path]::Combine($staging, $file))
    }
    foreach ($file in $files) {
      Install-Program ([IO.Path]::Combine($staging, $file)) ([IO.Path]::Combine($Dir, $file))
    }
  } finally {
    foreach ($directory in $scratch, $staging) {
      if ([IO.Directory]::Exists($directory)) { [IO.Directory]::Delete($directory, $true) }
    }
  }

  if ($env:PATH.Split([IO.Path]::PathSeparator) -contains $Dir) {
    "$Title is ready"
  } else {
    "$Title is ready; add $Dir to PATH to run it by name"
  }
}
