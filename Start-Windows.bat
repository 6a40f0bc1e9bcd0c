@echo off
rem Double-click to run Forumfight. Drop a backup on this file to restore it.
setlocal
chcp 65001 >nul
title Forumfight
if not exist "%~dp0run.py" goto not_unpacked

rem A "python" may be too old, or only Windows' advertisement for its Store.
set "found="
call :try py
call :try python
call :try python3
for /d %%d in ("%LOCALAPPDATA%\Programs\Python\Python3*") do call :try "%%~d\python.exe"
if not defined found goto no_python

%found% "%~dp0run.py" start %*
if not errorlevel 1 exit /b 0
goto failed

:try
if defined found goto :eof
%1 -c "import sys; sys.exit(0 if sys.version_info[:2] >= (3, 11) else 1)" >nul 2>&1
if "%errorlevel%"=="0" set found=%1
goto :eof

:not_unpacked
echo Сначала распакуйте весь архив: правая кнопка мыши, «Извлечь всё».
echo Потом запустите этот файл из новой папки.
echo.
echo Unpack the whole zip first: right-click it, then "Extract All".
echo Then run this file from the new folder.
goto failed

:no_python
type "%~dp0docs\no-python.txt"

:failed
echo.
pause
exit /b 1
