; Inno Setup's recipe. Run it with: python installer\bootstrap.py build --pack

[Setup]
AppId=org.kpdesk.kpdesk
AppName=kpdesk
AppVersion={#Version}
SourceDir=..\..
DefaultDirName={autopf}\kpdesk
; Hospital computers seldom give their users an administrator's rights.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=commandline
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
DisableProgramGroupPage=yes
SetupIconFile=build\kpdesk.ico
UninstallDisplayIcon={app}\kpdeskw.exe
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An earlier version's libraries would mix with these.
Type: filesandordirs; Name: "{app}\_internal"; Check: IsUpgrade

[Files]
Source: "dist\kpdesk\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\kpdesk"; Filename: "{app}\kpdeskw.exe"
Name: "{autodesktop}\kpdesk"; Filename: "{app}\kpdeskw.exe"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\.kpdesk"; ValueType: string; ValueData: "kpdesk.Project"; Flags: uninsdeletevalue uninsdeletekeyifempty
Root: HKA; Subkey: "Software\Classes\kpdesk.Project"; ValueType: string; ValueData: "kpdesk project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\kpdesk.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\kpdeskw.exe,0"
Root: HKA; Subkey: "Software\Classes\kpdesk.Project\shell\open\command"; ValueType: string; ValueData: """{app}\kpdeskw.exe"" ""%1"""

[Run]
Filename: "{app}\kpdeskw.exe"; Description: "{cm:LaunchProgram,kpdesk}"; Flags: nowait postinstall skipifsilent

[Code]
function IsUpgrade: Boolean;
begin
  Result := FileExists(ExpandConstant('{app}\kpdeskw.exe'));
end;
