<#
.SYNOPSIS
Runs a k6 script once for each strategy, and reports on them together.

.PARAMETER Strategies
Default: NO_LOCK,OPTIMISTIC,PESSIMISTIC,REDIS_DISTRIBUTED.

.PARAMETER Engines
mysql (the default), postgresql or both, as in mysql,postgresql.

.PARAMETER Script
bleed (the default), spike or capacity.

.PARAMETER Set
The script's settings, as in HOLD_MS=10,ORDERS=50.

.PARAMETER Repeats
Trials of each strategy; intervals need two or more. Default: 1.

.PARAMETER Out
A new directory for the results. Default: results/<time>-k6-<script>.

.PARAMETER Url
An app that is already running, with any token in LOCKBENCH_TOKEN. Default: start one.
#>
#Requires -Version 7
param(
    [string[]] $Strategies = @('NO_LOCK', 'OPTIMISTIC', 'PESSIMISTIC', 'REDIS_DISTRIBUTED'),
    [string] $Script = 'bleed',
    [string[]] $Set = @(),
    [string] $Repeats = '1',
    [string] $Out,
    [string] $Url,
    [string[]] $Engines = @()
)
$ErrorActionPreference = 'Stop'
$root = Split-Path $PSScriptRoot

function Stop-Sweep([int] $Code, [string] $Message) {
    if ($Message) { [Console]::Error.WriteLine("sweep: $Message") }
    $script:finished = $true
    exit $Code
}

# Start-Process would split an argument at its spaces.
function Start-Program([string[]] $Command) {
    $info = [Diagnostics.ProcessStartInfo]::new($Command[0])
    $Command | Select-Object -Skip 1 | ForEach-Object { $info.ArgumentList.Add($_) }
    $info.RedirectStandardOutput = $true
    $info.WorkingDirectory = $PWD.ProviderPath
    $info.Environment['K6_AUTO_EXTENSION_RESOLUTION'] = 'false'
    [Diagnostics.Process]::Start($info)
}

# Polls, because Ctrl-C cannot interrupt a blocking .NET call.
function Wait-Task($Task) {
    while (-not $Task.Wait(200)) {}
    $Task.Result
}

function Stop-Program($Process) {
    if (-not $Process -or $Process.HasExited) { return }
    if (-not $IsWindows) { [Diagnostics.Process]::Start('/bin/sh', [string[]] @('-c', "kill $($Process.Id)")).WaitForExit() }
    if (-not $Process.WaitForExit($IsWindows ? 0 : 30000)) { $Process.Kill($true) }
}

# pwsh -File passes a list as one string.
$Strategies = @($Strategies -split '[, ]' | Where-Object { $_ })
$Engines = @($Engines -split '[, ]' | Where-Object { $_ })
$Set = @($Set -split ',(?=\w+=)')
$Script = $Script -replace '\.js$'
if (-not $Out) { $Out = "results/$(Get-Date -Format yyyyMMdd-HHmmss)-k6-$Script" }
$Out = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Out)
if ($args) { Stop-Sweep 2 "unknown option '$($args[0])'. See Get-Help $PSCommandPath." }
if (-not (Test-Path -LiteralPath "$root/k6/$Script.js")) { Stop-Sweep 2 "unknown script '$Script'. Choose from bleed, spike, capacity." }
if ($Repeats -notmatch '^[1-9][0-9]?$') { Stop-Sweep 2 '-Repeats must be from 1 to 99' }
if (-not $Strategies -or ($Strategies -notmatch '^[A-Z_-]+$')) { Stop-Sweep 2 '-Strategies takes comma-separated names' }
if ($Set -notmatch '^\w+=') { Stop-Sweep 2 '-Set takes NAME=VALUE, as in HOLD_MS=10' }
if ($Engines -notmatch '^(mysql|postgresql)$') { Stop-Sweep 2 '-Engines takes mysql, postgresql or mysql,postgresql' }
if ($Engines -and ($Set -cmatch '^ENGINE=')) { Stop-Sweep 2 '-Engines cannot be combined with -Set ENGINE' }
if (Get-ChildItem -LiteralPath $Out -Force -ErrorAction Ignore) { Stop-Sweep 2 "$Out already exists and is not an empty directory; specify a new one." }

$isCheckout = Test-Path -LiteralPath "$root/pom.xml"
$lockbench = @($isCheckout ? "$root/lockbench" : "$root/bin/lockbench")
if ($IsWindows) {
    $lockbench = @('java', '-jar', ($isCheckout ? "$root/lockbench-app/target/lockbench.jar" : "$root/lockbench.jar"))
    if (-not (Test-Path -LiteralPath $lockbench[2])) { Stop-Sweep 3 'build LockBench first, with: mvn -DskipTests package' }
}
$k6 = (Get-Command k6 -CommandType Application -ErrorAction Ignore | Select-Object -First 1).Source
if (-not $k6 -and -not $IsWindows) { $k6 = & "$root/scripts/install-program" k6 }
if (-not $k6) { Stop-Sweep 3 'k6 is needed, and could not be found or installed.' }
$settingNames = ($Set | ForEach-Object { ($_ -split '=')[0] }) -join ','
$k6Command = @($k6, 'run', '--quiet', '--no-usage-report', '--address=') + @($Set | ForEach-Object { '--env', $_ })

$appProcess = $k6Process = $null
$finished = $false
$partialFile = Join-Path $Out 'unfinished.gz'
try {
    $null = [IO.Directory]::CreateDirectory($Out)
    if (-not $Url) {
        $appProcess = Start-Program ($lockbench + @('serve', '--port', '0', '--with-parent'))
        $Url = [regex]::Match("$(Wait-Task $appProcess.StandardOutput.ReadLineAsync())", 'http://.*').Value
        if (-not $Url) { Stop-Sweep 3 'the app did not start.' }
    }
    $trial = 0
    foreach ($round in 1..$Repeats) {
        foreach ($strategy in $Strategies) {
            # With an empty engine, the script's own settings select it.
            foreach ($engine in ($Engines ? $Engines : @(''))) {
                $engineOptions = $engine ? @('--env', "ENGINE=$engine") : @()
                [Console]::Error.WriteLine("Round $round of ${Repeats}: $strategy$($engine ? " on $engine" : '')")
                $k6Process = Start-Program ($k6Command + $engineOptions + @('--out', "json=$partialFile", '--env', "LOCKBENCH_URL=$Url",
                        '--env', "STRATEGY=$strategy", '--env', "LOCKBENCH_SETTING_NAMES=$settingNames", "$root/k6/$Script.js"))
                [Console]::Error.Write((Wait-Task $k6Process.StandardOutput.ReadToEndAsync()))
                $k6Process.WaitForExit()
                switch ($k6Process.ExitCode) {
                    { $_ -in 0, 99 } {} # 99 is a failed threshold, which the report evaluates.
                    105 { Stop-Sweep 130 }
                    108 { Stop-Sweep 2 }
                    default { Stop-Sweep 3 "k6 failed with exit code $_." }
                }
                $trial++
                [IO.File]::Move($partialFile, (Join-Path $Out "$trial-$strategy.json.gz"))
            }
        }
    }
    & $lockbench[0] @($lockbench | Select-Object -Skip 1) report $Out
    Stop-Sweep $LASTEXITCODE
} catch {
    Stop-Sweep 3 $_.Exception.Message
} finally {
    # k6 also receives Ctrl-C and removes its shop in teardown. Wait, because a second signal would abort that.
    if ($k6Process) { $null = $k6Process.WaitForExit(5000) }
    Stop-Program $k6Process
    Stop-Program $appProcess
    if ([IO.Directory]::Exists($Out)) {
        [IO.File]::Delete($partialFile)
        if (-not [IO.Directory]::GetFileSystemEntries($Out)) { [IO.Directory]::Delete($Out) }
    }
    # After Ctrl-C, pwsh -File would exit with 0. An interactive shell must stay open, though.
    if (-not $finished -and ([Environment]::GetCommandLineArgs() -like '*sweep.ps1')) { [Environment]::Exit(130) }
}
