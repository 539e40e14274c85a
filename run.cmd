@echo off
rem Double-click this file to install what is missing and start Gaze Tracker. In a terminal:
rem   run.cmd [ARGUMENTS]    install what is missing, then start gaze-tracker
rem   run.cmd test [...]     the same for the tests
rem   run.cmd train [...]    the same for gaze-train
rem   run.cmd bundle [...]   the same for building an app that needs no Python
rem   run.cmd install        only install, with the test and training tools
setlocal DisableDelayedExpansion
set "root=%~dp0"
set "venv=%root%.venv"
set "venv_python=%venv%\Scripts\python.exe"
set "verb=%~1"
rem This one has no quotes around it, since they would turn the user's own quotes inside out.
set arguments=%*
set ORT_DISABLE_TELEMETRY=1

set extra=
if "%verb%"=="install" set "extra=[test]"
if "%verb%"=="test" set "extra=[test]"
if "%verb%"=="train" set "extra=[train]"
if "%verb%"=="bundle" set "extra=[bundle]"

pushd "%root%"
call :install
set status=%errorlevel%
popd
if not %status%==0 goto finish
call :start
set status=%errorlevel%

:finish
rem A double-click gives no arguments, and its window would close before the error could be read.
if not %status%==0 if not defined arguments pause
exit /b %status%


:start
rem The form "arguments:*test=" gives what follows the word test.
if "%verb%"=="install" exit /b 0
if "%verb%"=="test" goto start_tests
if "%verb%"=="train" goto start_training
if "%verb%"=="bundle" goto start_bundling
"%venv%\Scripts\gaze-tracker.exe" %arguments%
exit /b %errorlevel%

:start_tests
pushd "%root%"
"%venv_python%" -m pytest %arguments:*test=%
set status=%errorlevel%
popd
exit /b %status%

:start_training
"%venv%\Scripts\gaze-train.exe" %arguments:*train=%
exit /b %errorlevel%

:start_bundling
"%venv_python%" "%root%bundle\build.py" %arguments:*bundle=%
exit /b %errorlevel%


:install
if not exist pyproject.toml goto not_extracted
for /f %%v in (.python-version) do set version=%%v
rem Some libraries are not built for Windows on ARM, which runs the x86-64 ones too.
set "is_ours=import platform, sys, sysconfig; sys.exit(not platform.python_version().startswith('%version%.') or sysconfig.get_platform() != 'win-amd64')"
"%venv_python%" -c "import pip; %is_ours%" >nul 2>&1
if not %errorlevel%==0 call :make_environment
if not %errorlevel%==0 exit /b 1

set "stamp=.venv\installed%extra%"
"%venv_python%" -c "import filecmp, sys; sys.exit(not filecmp.cmp('pyproject.toml', sys.argv[1], shallow=False))" "%stamp%" 2>nul
if %errorlevel%==0 exit /b 0
>&2 echo Installing Gaze Tracker into "%venv%". The first time takes a few minutes.
"%venv_python%" -m pip install --quiet --disable-pip-version-check --editable ".%extra%" >&2
if not %errorlevel%==0 exit /b 1
copy /y pyproject.toml "%stamp%" >nul
exit /b 0

:not_extracted
>&2 echo The rest of Gaze Tracker is not beside run.cmd. If it is in a ZIP file, right-click that, choose "Extract All", and use the run.cmd in the new folder.
exit /b 1


:make_environment
set "python=python"
%python% -c "%is_ours%" >nul 2>&1
if %errorlevel%==0 goto make_with_python
set "python=py -%version%"
%python% -c "%is_ours%" >nul 2>&1
if %errorlevel%==0 goto make_with_python

>&2 echo Gaze Tracker needs Python %version% for x86-64, which a tool called uv can fetch.
set "uv=uv"
%uv% --version >nul 2>&1
if %errorlevel%==0 goto make_with_uv
rem Any other Python can install uv.
set "uv=.uv\bin\uv.exe"
if not exist %uv% python -m pip install --quiet --target .uv uv >nul 2>&1
if not exist %uv% py -m pip install --quiet --target .uv uv >nul 2>&1
if exist %uv% goto make_with_uv
>&2 echo To get uv, open Terminal from the Start menu and type:
>&2 echo     winget install --id astral-sh.uv
>&2 echo Then start run.cmd again. For other ways to get uv, see https://docs.astral.sh/uv/
exit /b 1

:make_with_python
%python% -m venv --clear .venv
exit /b %errorlevel%

:make_with_uv
%uv% venv --quiet --clear --seed --no-project --python cpython-%version%-windows-x86_64-none .venv
exit /b %errorlevel%
